"""The choices that every export takes."""

from dataclasses import dataclass

PAPERS = {"a4": (595.0, 842.0), "letter": (612.0, 792.0)}  # points
STYLES = {"apa": "APA", "chicago": "Chicago", "mla": "MLA"}  # of citations
TEXT_SIZES = (100, 125, 150, 200)  # of the sheet, in per cent


@dataclass(frozen=True)
class Options:
    paper: str = "a4"
    figures: bool = True
    read_text: bool = False  # have Tesseract spell what an export shows of a scan, in place of our recognizer
    tesseract_language: str = "eng"
    notes: bool = True  # whether to include the reader's notes, highlights and tags
    only_notes: bool = False  # a Word file then holds nothing else
    style: str = "apa"  # one of STYLES, or the path of a CSL file
    text_size: int = 100
