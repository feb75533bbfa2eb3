title: The two foot-placement rewards
seeds: [0, 1, 2]
arms:
  Both:
    train: teacher
  No clearance reward:
    train: teacher
    set:
      corridors: {foot_rewards: {clearance: 0}}
  No descent penalty:
    train: teacher
    set:
      corridors: {foot_rewards: {early_descent: 0}}
