"""What can be said before measuring: rules, and past performance."""
