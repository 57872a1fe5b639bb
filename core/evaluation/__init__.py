"""Score systems on labelled sets, and sort their errors."""
