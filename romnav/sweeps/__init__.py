"""Ablations: arms and seeds from a file, each trained and evaluated once."""
