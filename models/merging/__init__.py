"""Train the head that merges mentions of the same event. It runs in ``core.chronology``."""
