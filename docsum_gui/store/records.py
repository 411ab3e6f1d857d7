"""The records that the user store keeps: the work on a document, and the settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from docsum_gui.core.marking.marks import Marks, Verdict
from docsum_gui.sheet.options import STYLES, TEXT_SIZES, Options
from docsum_gui.summary import DEFAULT_LENGTH

T = TypeVar("T", str, int, bool)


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
        """For an export, as the reader last chose them. A style whose file has gone gives way to the usual one."""
        style, size = self.recall("citation_style", ""), self.recall("export_text_size", 0)
        return Options(
            self.paper,
            self.figures,
            self.read_text,
            self.tesseract_language,
            notes=self.recall("export_notes", True),
            style=style if style in STYLES or Path(style).is_file() else Options.style,
            text_size=size if size in TEXT_SIZES else Options.text_size,
        )

    def recall(self, name: str, default: T) -> T:
        """One of the window's own entries, unless it is missing or of another type than the default."""
        value = self.window.get(name)
        return value if isinstance(value, type(default)) else default
