# The published evaluations and sweeps. The shipped policies' records say how their training differed from this.
profile: full
root: ../..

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
