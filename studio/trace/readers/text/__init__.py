"""What the readers of exports, screen copies and hand copies share."""
