# Every setting of the DAG, at the `quick` profile. configs/<profile>.yaml states what other profiles change.
profile: quick
root: .                     # from the folder of the dvc.yaml that runs this profile

physics: mujoco             # or isaaclab. A section's own `physics` may name another `engine`.
device: cpu                 # or cuda, for learning, navigation's sensors and the reduced-order model
workers: 1                  # that share each training. Its `ppo`, `dagger` or `encoders` may set this, and `device`.
cores: 1                    # for each Ray worker that learns or simulates the G1

tiles:
  seed: 0
  outdoor: 128              # training tiles of each kind; episodes draw them evenly
  room: 48
  building: 208
  office: 0                 # buildings with corridors, stair shafts and storeys of any height
  tower: 0                  # offices of four or five storeys
  wing: 0                   # dead-end rooms along a corridor, and stairs in rooms of their own
  turned: 0                 # the share turned off the grid's axes
  own: []                   # your scenes in configs/scenes/, such as [{file: office.glb, copies: 32}]

benchmark:
  seed: 0                   # 0 is for reports; tune on another
  episodes: 256

walker:
  weights: romnav/policies/walker.safetensors
  trials: 64                # up the test flight, and as many down
  physics: {joints: 12, timestep: 0.005}

gaits:
  seed: 0
  flights: 96               # each walked up and down
  physics: {joints: 12, timestep: 0.005}

sensors:
  lidar: {rows: 16, columns: 64, max_range: 20, levelled: true}
  depth: {rows: 16, columns: 16, max_range: 9}

scans:
  seed: 0
  shards: 32                # for training; one more, from other tiles, is held out
  images_per_shard: 4096
  near_flights: 0.5         # the share taken on or near stairs and ramps

encoders:
  seed: 0
  epochs: 3
  batch: 128
  learning_rate: 4e-3
  kl_weight: 0.02
  max_dropout: 0.8
  lidar: {tokens: 16, latent: 20, width: 96}
  depth: {tokens: 4, latent: 12, width: 64}

task:                       # shared by `rom` and `kickstart`
  episode_seconds: 45
  sampling:
    flight_spawns: 0.3      # the share of spawns on or near a stair or ramp
    goal_cap: 30            # m
    cap_on: geodesic        # or straight_line
  rewards:                  # per step; romnav/navigation/rewards.py defines the terms
    progress: 0.1
    arrival: 1
    time: -0.005
    retracing: -0.03
    near_edge: -0.035
    collision: -0.4
    fall: -4
    command_change: -0.003

rom:
  seed: 0
  network: {token_width: 40, width: 128, memory: 96}
  pretrained: true          # false starts the LiDAR's encoder from random weights
  unfrozen: [0, 0]          # the shares of the iterations between which that encoder trains too
  lag: 0.6                  # s, the most by which the model follows late in training; 0 is the paper's model
  warm_start: true          # false is the paper's plain PPO
  imitation_share: 0.5      # of the iterations, on the expert's losses alone
  steady_share: 0.55        # of the iterations, before the rate starts to fall
  coarse_share: 0.8         # of the iterations, in which each action is held for two periods
  expert_weight: 0.02       # beside PPO's loss, of that on the expert's commands
  way_weight: 0.7           # and of that on the direction of its route
  ppo:
    iterations: 300
    robots: 384
    steps: 32               # per robot and iteration
    epochs: 1
    batches: 8
    learning_rate: 2e-3
    discount: 0.993
    entropy: 0

kickstart:
  seed: 0
  physics: {joints: 12, timestep: 0.005}
  first_kl_weight: 1        # λ for the first 5% of the iterations
  last_kl_weight: 0.05      # λ from 55% on
  ppo:
    iterations: 16
    robots: 192
    steps: 32
    epochs: 3
    batches: 3
    learning_rate: 1e-4
    discount: 0.993
    entropy: 0

evaluate:
  seed: 0                   # of the sensors' noise
  time_limit: 120           # s
  physics: {joints: 12, timestep: 0.005}

nav_report:
  routes: 6                 # episodes drawn
  video_height: 432         # pixels

safety:                     # the three rooms; its physics and sensor noise are those of `evaluate`
  seed: 0                   # 0 is for reports; tune on another
  episodes: 50              # in each room

robustness:                 # other buildings, long routes, wrong goals, drift and glass
  seed: 0
  episodes: 32              # in each suite

sweeps:                     # each file in configs/sweeps/ is one
  most_seeds: 2             # of those that a file lists
  episodes: 48              # the first of the benchmark's
  base:                     # overrides `task`, `rom`, `kickstart` and `evaluate` in every trial
    rom: {ppo: {iterations: 24, robots: 192, workers: 1}}  # trials run side by side, each on one worker
    kickstart: {ppo: {iterations: 3, robots: 48, workers: 1}}
    evaluate: {physics: {joints: 12, timestep: 0.01}}

corridors:                  # the task of the teachers and students that step over hazards
  corridors: 96             # for training, beside the walker's courses
  courses_per_level: 8
  building_share: 0.25      # of episodes, on those courses
  hall_share: 0.3           # of episodes, roaming among hazards on level ground
  walker_trials: 32         # of the walker's benchmark, which each teacher takes
  fall_penalty: 3           # also for touching a hazard, or leaving the corridor
  physics: {joints: 12, timestep: 0.005}
  rewards:                  # per second; velocities are those that the planned footholds ask for
    velocity: 0.8
    fine_velocity: 0
    velocity_error: -0.2
    yaw_rate: 0.7
    yaw_rate_error: -0.6
    off_course: 0
    missed_foothold: 0
    alive: 6
    swing_clearance: 0.9
    stance_still: 0.5
    stance_grounded: 0.2
    foot_on_edge: -0.3
    stumble: -0.8
    tilt: -5
    sway: -0.02
    foot_tilt: -1
    hip_twist: -0.1
    upper_body: -1
    feet_crossed: -0.3
    overreach: -6
    plunge: -0.3
    crouch: -2
    action_change: -0.02
  foot_rewards:             # romnav/semantic/rewards.py defines the terms; the first two are the paper's
    clearance: 1
    early_descent: -4
    skimming: -6
    progress: 1.5
    off_path: -6
    missed_target: -2
    risk: -5
    off_balance: -1
    foot_yaw: -2
    cadence: -0.025
  aim: [3, 3, 1, 1, 4]      # of the direct gradient on a footfall's errors: place and balance, ahead and aside; height

ame:                        # the walker, with attention over an elevation map, on the four terrains
  seed: 0
  hazards: false
  perturbation: [0.3, 0.3]  # the largest scale at the start, and from half-way on
  step_kl: [0.02, 0.02]     # of each update until 40% of the run, and at its end
  ppo: {iterations: 40, robots: 320, steps: 34, epochs: 3, batches: 4, learning_rate: 2e-4, discount: 0.98, entropy: 0.001}

semantic_teacher:
  seed: 0
  shipped_start: true       # false starts from `ame`
  hazards: true
  perturbation: [0.5, 0.7]
  step_kl: [0.005, 0.005]
  ppo: {iterations: 30, robots: 320, steps: 34, epochs: 3, batches: 4, learning_rate: 1e-4, discount: 0.98, entropy: 0.001}

robust_teacher:
  seed: 0
  hazards: true
  perturbation: [0.7, 1.4]
  step_kl: [0.01, 0.002]
  ppo: {iterations: 60, robots: 320, steps: 34, epochs: 3, batches: 4, learning_rate: 1e-4, discount: 0.985, entropy: 0.001}

students:
  seed: 0
  shipped_start: true       # their sight starts from the shipped students'; false starts it from random weights
  senses:
    colour: true
    memory: true            # false keeps only the latest frame
    true_maps: false
    backbone: facebook/dinov2-small  # on the Hugging Face hub, or a folder
    backbone_blocks: 4      # of its 12; 0 needs no download
  perturbation: 1.2
  actor_rate: 0.02          # of the learning rate, which is that of the sight
  dagger: {iterations: 15, robots: 128, steps: 24, batches: 20, learning_rate: 3e-4}

hazards:
  seed: 0                   # 0 is for reports; tune on another
  episodes: 10              # for each terrain, level and perturbation
  levels: [1, 2, 3]
  perturbations: [0, 1]
  time_limit: 30            # s
  physics: {joints: 12, timestep: 0.005}

hazard_sweeps:              # each file in configs/hazard_sweeps/ is one
  most_seeds: 2
  episodes: 6               # for each terrain
  base:                     # overrides `corridors`, `robust_teacher`, `students` and `hazards` in every trial
    corridors: {corridors: 48, courses_per_level: 2}
    robust_teacher: {ppo: {iterations: 8, workers: 1}}
    students: {dagger: {iterations: 12, learning_rate: 3e-3, workers: 1}}
    hazards: {levels: [2], perturbations: [0], physics: {joints: 12}}

hazard_report:
  video_height: 360         # pixels

waypoints:                  # a scripted planner's waypoints among hazards, with anti-deviation and without
  seed: 0                   # 0 is for reports; tune on another
  episodes: 12              # for each of 14 arms
  perturbations: [0.5, 1]   # the ablations use the last
  time_limit: 90            # s
  physics: {joints: 12, timestep: 0.005}

strewn:                     # RoM-Nav and the filter among hazards; its physics and sensor noise are those of `evaluate`
  episodes: 48              # the first of the benchmark's
  hazards: 5                # along each route

train_walker:               # its own pipeline: pipelines/walker
  seed: 0
  driven: 12                # joints: the legs, or all 29
  hidden: [256, 128]
  courses_per_level: 32
  push_speed: 0.25          # m/s, the largest push along each axis
  fall_penalty: 3
  physics: {joints: 12, timestep: 0.005}  # at 0.01, contacts are softer, and toes wedge between boxes
  ppo:
    iterations: 3400
    robots: 512
    steps: 24               # per robot and iteration
    epochs: 3
    batches: 4
    learning_rate: 1e-3     # at the start; it then adapts to the KL divergence
    discount: 0.99
    entropy: 0.001
  rewards:                  # per second; romnav/locomotion/rewards.py defines the terms
    velocity: 1.3
    fine_velocity: 0.4
    velocity_error: -0.5
    yaw_rate: 0.7
    yaw_rate_error: -0.8
    off_course: -12
    missed_foothold: -2.5
    alive: 3
    swing_clearance: 0.8
    stance_still: 0.3
    stance_grounded: 0.2
    foot_on_edge: -0.7
    stumble: -0.8
    tilt: -7
    sway: -0.02
    foot_tilt: -1
    hip_twist: -0.2
    upper_body: -1
    feet_crossed: -1
    overreach: -6
    plunge: -0.3
    crouch: -2
    action_change: -0.02
