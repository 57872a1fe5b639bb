"""Divide a text into sentences and words, with offsets into the unchanged text."""
