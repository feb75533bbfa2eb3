train_walker:
  seed: 0
  hidden: [256, 128]
  courses_per_level: 32
  push_speed: 0.35          # m/s, the largest push along each axis
  fall_penalty: 0.5
  physics: {joints: 12, timestep: 0.01}
  ppo:
    iterations: 2400
    robots: 512
    steps: 24               # per robot and iteration
    epochs: 3
    batches: 4
    learning_rate: 1e-3     # at the start; it then adapts to the KL divergence
    discount: 0.98
    entropy: 0.002
  rewards:                  # per second; romnav/locomotion/rewards.py defines the terms
    velocity: 1.3
    fine_velocity: 0.4
    yaw_rate: 0.7
    alive: 0.4
    swing_clearance: 0.6
    stance_still: 0.3
    stance_grounded: 0.2
    foot_on_edge: -0.25
    stumble: -0.5
    tilt: -4
    sway: -0.02
    foot_tilt: -1
    hip_twist: -0.3
    feet_crossed: -1
    crouch: -5
    action_change: -0.01
