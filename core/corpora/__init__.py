"""The public corpora, as documents."""
