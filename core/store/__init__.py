"""Annotation projects on disk."""
