"""A person's decisions about a document, and what follows from them."""
