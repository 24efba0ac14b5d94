"""Runs students' code: files and a command in, plain results out."""
