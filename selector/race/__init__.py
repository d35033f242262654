"""The race: measuring candidates on the user's own rows, and judging the result."""
