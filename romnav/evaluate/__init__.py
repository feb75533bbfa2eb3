"""Benchmarks, episode tables and their statistics."""
