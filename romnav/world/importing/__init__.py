"""From other formats to shapes."""
