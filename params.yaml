# Every setting of the DAG, at the `quick` profile. configs/<profile>.yaml states what other profiles change.
profile: quick
root: .

tiles:
  seed: 0
  outdoor: 128              # training tiles of each kind; episodes draw them evenly
  room: 48
  building: 208

benchmark:
  seed: 0                   # 0 is for reports; tune on another
  episodes: 256

walker:
  weights: romnav/policies/walker.safetensors
  trials: 64                # up the test flight, and as many down

gaits:
  seed: 0
  flights: 96               # each walked up and down

sensors:
  lidar: {rows: 16, columns: 64, max_range: 20}
  depth: {rows: 16, columns: 16, max_range: 9}

scans:
  seed: 0
  shards: 32                # for training; one more, from the benchmark's tiles, is held out
  images_per_shard: 4096
  near_flights: 0.5         # the share taken on or near stairs and ramps

encoders:
  seed: 0
  epochs: 3
  batch: 128
  learning_rate: 4e-3
  kl_weight: 0.02
  max_dropout: 0.8
  lidar: {tokens: 8, latent: 24, width: 128}
  depth: {tokens: 4, latent: 12, width: 96}
