"""Fewer columns that say the same."""
