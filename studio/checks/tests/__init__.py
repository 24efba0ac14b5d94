"""Checks that run a project's test suites."""
