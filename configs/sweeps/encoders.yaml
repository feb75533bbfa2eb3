title: "Figure 4: pretraining the LiDAR's encoder"
seeds: [0, 1, 2, 3, 4]
base:
  rom: {warm_start: false, lag: 0}
  task: {rewards: {retracing: 0}}
arms:
  Frozen: {}
  Unfrozen half-way:
    set:
      rom: {frozen_share: 0.5}
    finding: equal
  No pretraining:
    set:
      rom: {frozen_share: 0, pretrained: false}
    finding: worse
