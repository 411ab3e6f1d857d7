"""The choices that every export takes."""

from dataclasses import dataclass

PAPERS = {"a4": (595.0, 842.0), "letter": (612.0, 792.0)}  # points


@dataclass(frozen=True)
class Options:
    paper: str = "a4"
    figures: bool = True
    read_text: bool = False  # have Tesseract read the chosen sentences and the headings of a scan
    tesseract_language: str = "eng"
