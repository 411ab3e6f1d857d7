"""Titles, authors and dates."""
