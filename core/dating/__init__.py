"""Give each event its date, from the times of its text."""
