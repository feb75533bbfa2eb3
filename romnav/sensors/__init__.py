"""Ray casting, and the LiDAR and depth camera built on it."""
