"""The pieces of the Understand page."""
