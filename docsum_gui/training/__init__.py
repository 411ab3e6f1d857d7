"""Labelled pairs become a model, and a measure of it."""
