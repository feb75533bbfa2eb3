title: "Ours: the expert's warm start"
seeds: [0, 1, 2]
arms:
  With the warm start:
    train: kickstart
    body: g1
  Without, as in the paper:  # RoM-Nav of arms.yaml
    train: kickstart
    body: g1
    set:
      rom: {warm_start: false, lag: 0, unfrozen: [0, 0], ppo: {learning_rate: 1e-2, discount: 0.98}}
      task: {rewards: {retracing: 0, collision: -0.01, near_edge: -0.002}}
      kickstart: {ppo: {discount: 0.98}}
