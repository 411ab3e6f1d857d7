"""A Document becomes a ranking."""
