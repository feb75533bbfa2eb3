# `full`'s world and one GPU's worth of robots, for `make gpu-figures`. Its sizes are estimates: it has not run on a GPU.
profile: h100
device: cuda
cores: 16

tiles: {outdoor: 200, room: 48, building: 290, office: 90, tower: 12, wing: 200, turned: 0.3}
benchmark: {episodes: 1024}
scans: {shards: 72}
encoders: {epochs: 2}
task: {episode_seconds: 65}
rom:
  unfrozen: [0.15, 0.85]
  imitation_share: 0.3
  steady_share: 0.7
  coarse_share: 0.84
  ppo: {iterations: 400, robots: 4096, batches: 16, entropy: 0.001}
