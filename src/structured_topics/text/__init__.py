"""Documents, tokens, lemmas and tags."""
