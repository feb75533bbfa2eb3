# The paper's sizes, with a walker that drives all 29 joints. pipelines/paper_walker trains that walker first.
profile: paper
root: ../..
physics: isaaclab
device: cuda
workers: 2
cores: 16

train_walker:
  driven: 29
  hidden: [512, 256, 128]
  physics: {joints: 29}
  ppo: {iterations: 10000, robots: 4096}
tiles: {outdoor: 600, room: 150, building: 900, office: 300, tower: 50, wing: 600, turned: 0.3}
benchmark: {episodes: 1024}
walker:
  weights: data/paper/train_walker/walker.safetensors
  trials: 200
  physics: {joints: 29}
gaits:
  physics: {joints: 29}
sensors:
  lidar: {rows: 32, columns: 192}
  depth: {rows: 32, columns: 56}
scans: {shards: 500, images_per_shard: 4000}
encoders:
  epochs: 10
  lidar: {latent: 48, width: 256}
  depth: {latent: 24, width: 192}
task: {}
rom:
  network: {token_width: 96, width: 384, memory: 256}
  ppo: {iterations: 2000, robots: 4096, batches: 16, learning_rate: 1.5e-3}
kickstart:
  physics: {joints: 29}
  ppo: {iterations: 2000, robots: 4096, batches: 8}
evaluate:
  physics: {joints: 29}
nav_report: {}
safety: {episodes: 200}
robustness: {episodes: 512}
sweeps:
  most_seeds: 5
  episodes: 1024
  base:
    rom: {ppo: {iterations: 2000, robots: 4096}}
    kickstart: {ppo: {iterations: 2000, robots: 4096}}
    evaluate: {physics: {joints: 29, timestep: 0.005}}
corridors: {corridors: 2000, courses_per_level: 32, walker_trials: 200, physics: {joints: 29}}
ame:
  ppo: {iterations: 2000, robots: 4096}
semantic_teacher:
  shipped_start: false
  step_kl: [0.02, 0.01]
  ppo: {iterations: 4000, robots: 4096}
robust_teacher:
  ppo: {iterations: 2000, robots: 4096}
students:
  shipped_start: false
  senses: {backbone_blocks: 12}
  dagger: {iterations: 2000, robots: 512, batches: 64, learning_rate: 3e-3}
hazards:
  episodes: 120
  perturbations: [0, 0.5, 1, 1.5]
  physics: {joints: 29}
hazard_sweeps:
  most_seeds: 3
  episodes: 120
  base:
    corridors: {corridors: 2000, courses_per_level: 32}
    robust_teacher: {ppo: {iterations: 1000}}
    students: {dagger: {iterations: 1000}}
    hazards: {physics: {joints: 29}}
hazard_report: {}
waypoints:
  episodes: 1000
  physics: {joints: 29}
strewn: {episodes: 1024}
