"""Readers for the files that are no PDF: pictures, archives, DjVu and plain text."""
