"""Words and figures cut from the page, ready to be set at any width."""

from dataclasses import dataclass

from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.content import Passage, PassageKind

RESOLUTION = 5  # pixels a point of the sheet, or 360 dpi: finer than the scans, so cutting loses nothing
X_HEIGHTS = {  # points; 4.8 is that of Times at 10.7
    PassageKind.TITLE: 8.0,
    PassageKind.ABSTRACT: 4.3,
    PassageKind.PHRASES: 4.8,
    PassageKind.SENTENCE: 4.8,
    PassageKind.CONTENTS: 4.0,
    PassageKind.FIGURES: 3.4,
}


@dataclass(frozen=True, eq=False)
class WordImage:
    """One word, black on white, at RESOLUTION. A word that was broken at a line's end is whole again."""

    pixels: Pixels
    baseline: int  # pixels from the top
    text: str = ""  # from the text layer or from Tesseract, if either was there

    @property
    def width(self) -> float:
        return self.pixels.shape[1] / RESOLUTION


@dataclass(frozen=True, eq=False)
class Thumbnail:
    pixels: Pixels  # (h, w, 3)
    page: int


@dataclass(frozen=True, eq=False)
class PassageImages:
    """All that was cut for one passage."""

    spans: tuple[tuple[WordImage, ...], ...] = ()
    thumbnails: tuple[Thumbnail, ...] = ()

    @property
    def texts(self) -> list[str]:
        """Of each span; empty where nothing has read it."""
        return [" ".join(word.text for word in span if word.text) for span in self.spans]

    @property
    def text(self) -> str:
        return " ".join(self.texts).strip()


SheetImages = dict[Passage, PassageImages]
