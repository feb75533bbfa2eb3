"""Locomotion that steps round and over hazards: teachers on true maps, and students on a camera."""
