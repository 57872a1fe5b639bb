"""Scores against gold, as addable counts."""
