"""Generators of outdoor tiles, rooms and buildings."""
