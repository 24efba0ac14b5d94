"""What runs in the other process. It imports the standard library and its own modules, and nothing of `studio`."""
