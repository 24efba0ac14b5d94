"""Runs a project's test suite: files and a command in, named test results out. See docs/sandbox.md."""
