"""The navigation task, on the reduced-order model and on the G1."""
