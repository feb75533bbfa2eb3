title: "Tables IV and V: spawns and goals"
seeds: [0, 1, 2]
base:
  rom: {warm_start: false, lag: 0, unfrozen: [0, 0], ppo: {learning_rate: 1e-2, discount: 0.98}}
  task: {rewards: {retracing: 0, collision: -0.01, near_edge: -0.002}}
arms:
  RoM:
    paper: {sr45: 84.1, sr120: 93.6, t2g: 25.6, spl: 0.776}
  Uniform:
    set:
      task: {sampling: {flight_spawns: 0}}
    paper: {sr45: 70.9, sr120: 77.4, t2g: 23.3, spl: 0.640}
    paper_lead: {same_level/sr45: 0.0, cross_level/sr45: 27.8, same_level/sr120: 0.6, cross_level/sr120: 33.5}
    finding: worse
  NoCap:
    set:
      task: {sampling: {cap_on: straight_line}}
    paper: {sr45: 69.8, sr120: 75.8, t2g: 22.9, spl: 0.624}
    paper_lead: {same_level/sr45: -0.6, cross_level/sr45: 30.7, same_level/sr120: -0.2, cross_level/sr120: 37.7}
    finding: worse
  UniformNoCap:
    set:
      task: {sampling: {flight_spawns: 0, cap_on: straight_line}}
    paper: {sr45: 65.7, sr120: 75.1, t2g: 24.9, spl: 0.601}
    paper_lead: {same_level/sr45: 1.0, cross_level/sr45: 37.7, same_level/sr120: 0.0, cross_level/sr120: 39.0}
    finding: worse
