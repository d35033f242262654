"""Reading files, telling kinds of column apart, and finding the traps in a table."""
