"""The Unitree G1 and its physics."""
