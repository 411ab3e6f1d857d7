"""Rebuilds the files in models/ that ranking needs and `docsum train` does not write."""
