"""Finding groups."""
