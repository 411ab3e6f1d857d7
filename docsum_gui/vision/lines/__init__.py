"""Ink becomes lines of text."""
