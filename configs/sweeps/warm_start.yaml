title: "Ours: the expert's warm start"
seeds: [0, 1, 2]
arms:
  RoM-Nav, as shipped:
    train: kickstart
    body: g1
  Without the warm start:
    train: kickstart
    body: g1
    set:
      rom: {warm_start: false}
  As in the paper:
    train: kickstart
    body: g1
    set:
      rom: {warm_start: false, lag: 0, unfrozen: [0, 0], coarse_share: 0}
      task: {rewards: {retracing: 0}}
