"""Fits models/recognizer.npz and its word list."""
