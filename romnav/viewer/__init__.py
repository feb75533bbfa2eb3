"""The G1 in a scene, in a browser."""
