"""What the classroom labs compute."""
