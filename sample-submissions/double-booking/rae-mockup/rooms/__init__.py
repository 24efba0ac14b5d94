"""A diary of meeting rooms."""
