# Judged under perturbation, which is what the stage is for.
title: The robust stage, at 1×
seeds: [0, 1, 2]
base:
  hazards: {perturbations: [1]}
arms:
  Perturbed:
    train: teacher
  Unperturbed:
    train: teacher
    set:
      robust_teacher: {perturbation: [0, 0]}
