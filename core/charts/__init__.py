"""Charts of evaluation and tuning results."""
