"""Fits models/structure-*.json: `python -m workshop.fit_structure --help`."""
