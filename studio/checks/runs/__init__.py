"""Whether a log shows the task's check failing before the repair, and passing after it."""
