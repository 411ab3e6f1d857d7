"""Fits the networks in models/shapes.json."""
