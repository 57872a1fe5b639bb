"""Keep each visitor's choices and results between runs of a page."""
