# The published evaluations and sweeps. The shipped policies' records say how their training differed from this.
profile: full
root: ../..
physics:
device:
workers:

tiles: {outdoor: 200, room: 48, building: 290, office: 90, tower: 12, wing: 200, turned: 0.3}
benchmark: {episodes: 1024}
walker: {weights: romnav/policies/walker.safetensors, trials: 200}  # dvc.yaml takes the path from here
gaits: {}
sensors: {}
scans: {shards: 72}
encoders: {epochs: 2}
task: {episode_seconds: 65}
rom:
  unfrozen: [0.15, 0.85]
  imitation_share: 0.3
  steady_share: 0.7
  coarse_share: 0.84
  ppo: {iterations: 1900, entropy: 0.001}
kickstart:
  ppo: {iterations: 32}
evaluate:
  physics: {joints: 29}
nav_report: {}
safety: {episodes: 200}
robustness: {episodes: 64}
sweeps:
  most_seeds: 5
  episodes: 128
  base:
    task: {episode_seconds: 45}
    rom: {imitation_share: 0.5, unfrozen: [0, 0], ppo: {iterations: 140, robots: 256}}
    kickstart: {ppo: {iterations: 16, robots: 96, learning_rate: 4e-4}}
    evaluate: {physics: {joints: 12, timestep: 0.01}}
corridors: {corridors: 400, walker_trials: 100}
ame:
  ppo: {iterations: 300}
semantic_teacher:
  shipped_start: false
  step_kl: [0.02, 0.015]
  ppo: {iterations: 600, learning_rate: 2e-4}
robust_teacher:
  step_kl: [0.02, 0.002]
  ppo: {iterations: 1600, robots: 512}
students:
  shipped_start: false
  dagger: {iterations: 900, learning_rate: 3e-3}
hazards:
  episodes: 120
  perturbations: [0, 0.5, 1, 1.5]
  physics: {joints: 29}
hazard_sweeps:
  episodes: 24
  base:
    robust_teacher: {ppo: {iterations: 20, robots: 320}}
    students: {dagger: {iterations: 30}}
hazard_report: {}
waypoints:
  episodes: 300
  physics: {joints: 29}
strewn: {episodes: 1024}
