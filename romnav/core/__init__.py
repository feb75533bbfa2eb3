"""Settings, files, errors, frames and kernel compilation."""
