"""The choices that every export takes."""

from dataclasses import dataclass

PAPERS = {"a4": (595.0, 842.0), "letter": (612.0, 792.0)}  # points


@dataclass(frozen=True)
class Options:
    paper: str = "a4"
    figures: bool = True
    read_text: bool = False  # have Tesseract spell what an export shows of a scan, in place of our recognizer
    tesseract_language: str = "eng"
    notes: bool = True  # whether to include the reader's notes, highlights and tags
