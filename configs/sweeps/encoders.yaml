title: "Figure 4: pretraining the LiDAR's encoder"
seeds: [0, 1, 2, 3, 4]
base:
  rom: {warm_start: false, lag: 0, unfrozen: [0, 0], ppo: {learning_rate: 1e-2, discount: 0.98}}
  task: {rewards: {retracing: 0, collision: -0.01, near_edge: -0.002}}
arms:
  Frozen: {}
  Unfrozen half-way:
    set:
      rom: {unfrozen: [0.5, 1]}
    finding: equal
  No pretraining:
    set:
      rom: {unfrozen: [0, 1], pretrained: false}
    finding: worse
