"""Words become a Document."""
