"""Topics of a collection of documents: words that share documents, split into senses, in clusters."""
