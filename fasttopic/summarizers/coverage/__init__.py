"""The default method: cover the words and word pairs that a person's summary would hold."""
