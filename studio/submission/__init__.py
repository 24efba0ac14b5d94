"""What was handed in: its archives, its documents, and what each file is."""
