"""Distributional and hard constraints on pair labels (Han et al. 2020)."""
