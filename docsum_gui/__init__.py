"""Summarize scanned documents from their page images, without OCR."""

__version__ = "0.1.0"
