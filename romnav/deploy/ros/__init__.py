"""The navigator among ROS messages, from a bag or over DDS."""
