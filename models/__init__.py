"""Neural scorers and their training. Private."""
