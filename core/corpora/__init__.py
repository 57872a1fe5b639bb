"""Download the public corpora, and load them as documents."""
