"""Algorithms that the classroom teaches, and that no table races."""
