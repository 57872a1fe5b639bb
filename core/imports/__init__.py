"""Tables of pair scores from any other system."""
