"""Navigation by discrete waypoints, as a vision-language model gives them."""
