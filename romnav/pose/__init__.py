"""Where a G1 believes that it is: visual odometry, bridged by leg odometry."""
