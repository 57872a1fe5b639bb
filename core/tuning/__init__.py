"""Choosing constraints and α, γ and θ on labelled documents (Han et al. 2020, section 4.1)."""
