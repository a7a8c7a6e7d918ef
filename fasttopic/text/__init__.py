"""One pass from documents to sentences, tokens and counts, shared by every method."""
