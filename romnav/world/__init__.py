"""Labelled shapes, walkable surfaces, geodesics, generators and importers."""
