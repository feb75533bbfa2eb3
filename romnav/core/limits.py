"""The largest inputs that both the command line and the settings accept."""

MOST_EPISODES, MOST_PERTURBATION, MOST_HAZARDS = 100_000, 3, 20
