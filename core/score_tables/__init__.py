"""Import tables of pair scores from any other system."""
