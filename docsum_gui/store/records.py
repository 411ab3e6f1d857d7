"""What is kept for the reader."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from docsum_gui.core.marking.marks import Marks, Verdict
from docsum_gui.sheet.options import Options
from docsum_gui.summary import DEFAULT_LENGTH


class Place(NamedTuple):
    """Where the reader was. The viewer gives `offset` and `zoom` their meaning."""

    page: int = 0
    offset: float = 0.0
    zoom: float = 0.0


@dataclass(frozen=True)
class Record:
    """All that is kept of one document."""

    marks: Marks = frozenset()
    length: int | None = None  # of the whole file's summary
    place: Place | None = None
    verdict: Verdict | None = None
    part: int | None = None  # the one whose summary was on view; None for the whole file
    part_length: int | None = None  # of the summary of any one part
    # The hash under which it is stored, which files with the same pages share. None until the pages are described.
    document: str | None = field(default=None, compare=False)

    @property
    def has_work(self) -> bool:
        return bool(self.marks or self.verdict)


class Description(NamedTuple):
    """What a file looked like, and where it lay. `appearance` gives the bytes their meaning."""

    path: Path
    areas: bytes
    pages: bytes  # after its own come those that it has lost, as far as marks lie on them


@dataclass(frozen=True)
class Settings:
    model: str = ""  # empty for the best one shipped, whichever that is in a later release
    length: int = DEFAULT_LENGTH  # for a document that has none of its own
    paper: str = Options.paper
    figures: bool = Options.figures
    read_text: bool = Options.read_text
    tesseract_language: str = Options.tesseract_language
    window: dict[str, str | int | float | bool] = field(default_factory=dict)  # the window's own

    @property
    def usual_length(self) -> int | None:
        """None, unless the reader has set another length, leaves it to suit each document."""
        return None if self.length == DEFAULT_LENGTH else self.length

    @property
    def options(self) -> Options:
        return Options(self.paper, self.figures, self.read_text, self.tesseract_language)
