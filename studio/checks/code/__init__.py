"""Checks on the code files that a task names."""
