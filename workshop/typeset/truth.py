"""What is known of a typeset document: every word's place, look and part in the article."""

import gzip
import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from docsum_gui.core.layout import Box, PageSize

# Anything else is a fragment, or was cut off with its page, and is scored neither way.
WHOLE_SENTENCE = re.compile(r"[^a-z].*[.?!][\"'”’)\]]*[\d,–]*")


class Role(Enum):
    BODY = auto()  # list items and block quotations too
    TITLE = auto()
    AUTHOR = auto()
    ADDRESS = auto()
    IMPRINT = auto()  # the journal's banner, dates, copyright, a cover page
    ABSTRACT_LABEL = auto()
    ABSTRACT = auto()
    KEYWORDS = auto()
    HEADING = auto()
    BULLET = auto()  # or a list item's number
    CAPTION = auto()
    FIGURE = auto()  # lettering inside one
    TABLE = auto()
    FORMULA = auto()
    LISTING = auto()  # program text, a list of phrases, a table without a caption
    CONTENTS = auto()
    SIGNATURE = auto()
    FOOTNOTE = auto()
    RUNNING_HEAD = auto()  # or foot, or page number
    SIDE_BOX = auto()
    PULL_QUOTE = auto()
    LINE_NUMBER = auto()
    BACK_HEADING = auto()  # over any of the next three
    ACKNOWLEDGEMENT = auto()
    DECLARATION = auto()
    REFERENCE = auto()


class Word(NamedTuple):
    """Lengths are in points from the page's top left."""

    page: int
    box: Box  # of the ink
    text: str
    baseline: float  # at the word's middle, if the page is skewed
    x_height: float
    bold: bool
    italic: bool
    line: int  # counts up through the document
    block: int  # a paragraph, heading, caption or the like; a run-in heading is one of its own
    role: Role
    level: int  # of a heading, from 1; otherwise 0
    sentence: int  # counts up through the abstract and then the body; otherwise -1
    paragraph: int  # likewise
    continues: bool  # the rest of a word that was broken at a line's end, or that opens with a drop cap
    raised: str  # the end of `text` that is set as a superscript


class FigurePlace(NamedTuple):
    page: int
    box: Box  # without the caption


@dataclass(frozen=True)
class Truth:
    """Sentences, headings and the title are lists of indices into `words`, in reading order."""

    pages: tuple[PageSize, ...]
    words: tuple[Word, ...]
    figures: tuple[FigurePlace, ...] = ()
    abstract_blanked: bool = False

    @cached_property
    def sentences(self) -> list[list[int]]:
        return self._grouped(Role.BODY, "sentence")

    @cached_property
    def paragraphs(self) -> list[list[int]]:
        return self._grouped(Role.BODY, "paragraph")

    @cached_property
    def abstract(self) -> list[list[int]]:
        return self._grouped(Role.ABSTRACT, "sentence")

    @cached_property
    def headings(self) -> list[list[int]]:
        return self._grouped(Role.HEADING, "block")

    @cached_property
    def title(self) -> list[int]:
        return self.having(Role.TITLE)

    def having(self, *roles: Role) -> list[int]:
        return [index for index, word in enumerate(self.words) if word.role in roles]

    def text_of(self, indices: Iterable[int]) -> str:
        """Those words, with the broken ones mended."""
        text = ""
        for word in (self.words[index] for index in indices):
            text = text.removesuffix("-") + word.text if word.continues else f"{text} {word.text}"
        return text.strip()

    def save(self, document: Path, summary: Collection[int] = ()) -> Path:
        """Write NAME.truth.json.gz beside a document. `summary` indexes the sentences that match the abstract."""
        path = document.with_suffix(".truth.json.gz")
        path.write_bytes(gzip.compress(json.dumps(self._corpus_form(summary)).encode(), mtime=0))
        return path

    def _corpus_form(self, summary: Collection[int]) -> dict[str, Any]:
        openers = {paragraph[0] for paragraph in self.paragraphs}
        return {
            "labels": "typesetter",
            "words": [[word.page, *self._fractions(word), word.text] for word in self.words],
            "sentences": [
                {
                    "words": words,
                    "sure": bool(WHOLE_SENTENCE.fullmatch(self.text_of(words))),
                    "opens_paragraph": words[0] in openers,
                    "summary": number in summary,
                }
                for number, words in enumerate(self.sentences)
            ],
            "roles": [word.role.name for word in self.words],
            "title": self.title,
            "headings": [{"level": self.words[words[0]].level, "words": words} for words in self.headings],
            "abstract": self.having(Role.ABSTRACT),
            "abstract_lines": self.having(Role.ABSTRACT_LABEL, Role.ABSTRACT),
            "abstract_blanked": self.abstract_blanked,
        }

    def _fractions(self, word: Word) -> list[float]:
        """The corpus has text-layer boxes, which span the line's height whatever the letters."""
        x0, y0, x1, y1 = word.box
        box = x0, min(y0, word.baseline - 1.7 * word.x_height), x1, max(y1, word.baseline + 0.5 * word.x_height)
        return [round(length / side, 4) for length, side in zip(box, self.pages[word.page] * 2, strict=True)]

    def _grouped(self, role: Role, field: str) -> list[list[int]]:
        groups: dict[int, list[int]] = {}
        for index in self.having(role):
            groups.setdefault(getattr(self.words[index], field), []).append(index)
        return list(groups.values())
