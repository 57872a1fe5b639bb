"""Lay out and draw timelines and trees, as scenes, SVG and HTML."""
