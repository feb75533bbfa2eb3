"""The physics interface on Isaac Lab."""
