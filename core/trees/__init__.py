"""Temporal dependency trees (Ross et al. 2020)."""
