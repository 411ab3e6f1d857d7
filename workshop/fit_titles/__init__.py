"""Fits the network that finds a title, its authors and its date."""
