"""A file becomes page images and, if it has one, a text layer."""
