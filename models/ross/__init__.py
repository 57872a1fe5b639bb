"""Implement the temporal dependency parsers of Ross, Cai and Min 2020."""
