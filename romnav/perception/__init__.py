"""Scans of the tiles, and the encoders that are pretrained on them."""
