"""Turns logs and commits into events that rules can be asked about. A gap stands for what they do not show."""
