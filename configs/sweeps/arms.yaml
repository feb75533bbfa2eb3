# As in the paper: no expert, no lag, a frozen encoder, and no penalty for retracing.
# Plain PPO needs the higher rate and milder penalties, or it learns to stand still.
title: "Tables II and III: kickstarting"
seeds: [0, 1, 2]
base:
  rom: {warm_start: false, lag: 0, unfrozen: [0, 0], ppo: {learning_rate: 1e-2, discount: 0.98}}
  task: {rewards: {retracing: 0, collision: -0.01, near_edge: -0.002}}
  kickstart: {ppo: {discount: 0.98}}
arms:
  RoM-Nav:
    train: kickstart
    body: g1
    paper: {sr45: 82.3, sr120: 92.8, t2g: 28.8, spl: 0.769}
  RoM (cyl):
    paper: {sr45: 84.1, sr120: 93.6, t2g: 25.6, spl: 0.776}
  Single-Stage:
    train: single_stage
    body: g1
    set:
      kickstart: {ppo: {learning_rate: 4e-3}}  # from scratch, so the rate of the model's PPO
    paper: {sr45: 62.2, sr120: 81.7, t2g: 32.1, spl: 0.690}
    paper_lead: {same_level/sr45: 6.8, cross_level/sr45: 34.6, same_level/sr120: 3.0, cross_level/sr120: 19.7}
    finding: worse
  RoM (hum):
    body: g1
    paper: {sr45: 74.2, sr120: 88.1, t2g: 29.8, spl: 0.713}
    paper_lead: {same_level/sr45: 1.5, cross_level/sr45: 15.2, same_level/sr120: 0.6, cross_level/sr120: 9.1}
    finding: worse
