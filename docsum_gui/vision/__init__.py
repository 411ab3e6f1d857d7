"""A page image becomes words."""
