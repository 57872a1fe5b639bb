"""Run a pipeline over collections of any length."""
