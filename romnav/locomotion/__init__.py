"""The velocity-tracking walker."""
