"""Observation builders, shared by training, evaluation and the robot."""
