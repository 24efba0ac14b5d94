"""What happened, as one ordered list of events, with gaps where something is hidden."""
