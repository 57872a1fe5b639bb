"""Texts written for this project, with model-labelled annotation."""
