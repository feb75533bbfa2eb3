# The published figures and the shipped policies.
profile: full
root: ../..

tiles: {outdoor: 200, room: 48, building: 290, office: 170, tower: 12, turned: 0.3}
benchmark: {episodes: 1024}
walker: {weights: romnav/policies/walker.safetensors, trials: 200}  # dvc.yaml takes the path from here
gaits: {}
sensors: {}
scans: {shards: 80}
encoders:
  lidar: {latent: 32}
task:
  episode_seconds: 65
  rewards: {near_edge: -0.035, collision: -0.2}
rom:
  network: {width: 160, memory: 128}
  imitation_share: 0.06
  steady_share: 0.1
  expert_weight: 0.012
  ppo: {iterations: 1300, robots: 512, batches: 8, learning_rate: 2.2e-3, entropy: 0.001}
kickstart:
  physics: {timestep: 0.005}
  first_kl_weight: 0.3
  ppo: {iterations: 32, learning_rate: 1.5e-4}
evaluate:
  physics: {joints: 29}
nav_report: {}
safety: {episodes: 200}
robustness: {episodes: 128}
sweeps:
  most_seeds: 5
  episodes: 256
  base:
    rom: {imitation_share: 0.15, ppo: {iterations: 320, robots: 256}}
    kickstart: {ppo: {iterations: 30, robots: 120}}
