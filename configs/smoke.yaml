# For tests: every stage runs, and nothing is learned.
profile: smoke
root: ../..
physics:
device:
workers:

tiles: {outdoor: 2, room: 1, building: 2}
benchmark: {episodes: 6}
walker: {weights: romnav/policies/walker.safetensors, trials: 2}  # dvc.yaml takes the path from here
gaits: {flights: 4}
sensors: {}
scans: {shards: 2, images_per_shard: 128}
encoders: {epochs: 1}
task: {}
rom:
  ppo: {iterations: 4, robots: 12, steps: 8, batches: 6}
kickstart:
  ppo: {iterations: 2, robots: 12, steps: 8}
evaluate:
  time_limit: 10
  physics: {timestep: 0.01}
nav_report: {routes: 2, video_height: 72}
safety: {episodes: 2}
robustness: {episodes: 2}
sweeps:
  episodes: 3
  base:
    rom: {ppo: {iterations: 2, robots: 6}}
    kickstart: {ppo: {iterations: 1, robots: 3}}
    evaluate: {time_limit: 2}
corridors: {corridors: 4, courses_per_level: 1, walker_trials: 1}
ame:
  ppo: {iterations: 2, robots: 4, batches: 2}
semantic_teacher:
  shipped_start: false
  ppo: {iterations: 2, robots: 4, batches: 2}
robust_teacher:
  ppo: {iterations: 2, robots: 4, batches: 2}
students:
  shipped_start: false
  senses: {backbone_blocks: 0}
  dagger: {iterations: 2, robots: 4, batches: 1}
hazards: {episodes: 1, levels: [2], perturbations: [0, 1], time_limit: 2}
hazard_sweeps:
  most_seeds: 1
  episodes: 1
  base:
    corridors: {corridors: 4, courses_per_level: 1}
    robust_teacher: {ppo: {iterations: 1}}
    students: {dagger: {iterations: 1}}
hazard_report: {video_height: 60}
waypoints: {episodes: 2, perturbations: [1], time_limit: 2, physics: {timestep: 0.01}}
strewn: {episodes: 2}
