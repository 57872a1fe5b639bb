"""One encoder pass that scores mentions, pairs and the tree together."""
