"""Merge mentions of the same event into the entries of a chronology, across documents."""
