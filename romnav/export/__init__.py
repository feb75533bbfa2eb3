"""From trained policies to a bundle."""
