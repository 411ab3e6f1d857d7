"""Rebuilds the files in models/ that ranking needs."""
