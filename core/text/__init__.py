"""Divide a text into blocks, sentences and words, with offsets into the unchanged text."""
