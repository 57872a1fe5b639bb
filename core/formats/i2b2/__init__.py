"""The XML of the i2b2 2012 challenge on temporal relations in clinical notes."""
