"""Whether what was found is running text at all, and which pages gave it badly."""

from dataclasses import replace

from docsum_gui.document import Document

NO_RUNNING_TEXT = "No running text was found, so there are no sentences to choose from."


def judged(document: Document) -> Document:
    """The document with its warnings."""
    warnings = () if document.sentences else (NO_RUNNING_TEXT,)
    return replace(document, warnings=document.layout.warnings + warnings)
