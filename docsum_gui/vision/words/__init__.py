"""Lines become words and their classes."""
