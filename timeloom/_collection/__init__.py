"""Extraction over collections of any length."""
