"""A Document becomes a ranking, and a summary of any length."""

DEFAULT_LENGTH = 6  # sentences, about as many as an abstract has
