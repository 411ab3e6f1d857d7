"""Cached analyses, the reader's marks, settings and trained models."""
