"""Compare one prediction with its gold document, as counts that add up."""
