"""Summarize scanned documents from their page images, without OCR."""
