"""Finding odd rows."""
