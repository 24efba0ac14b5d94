"""What kind of change a student made to a function, read from its source without running it."""
