"""Copies of a document's own pages: highlighted, searchable or split, and less what those pages hide."""
