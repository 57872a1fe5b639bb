"""Implement the end-to-end event and relation model of Han, Zhou and Peng 2020."""
