"""Label sets, closure, composition and repair."""
