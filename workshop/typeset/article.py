"""What an article says, before any design.

Its strings may hold *italic*, **bold**, ^{raised} and _{lowered} text.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from workshop.typeset.design import Style
from workshop.typeset.faces import TIMES
from workshop.typeset.strips import Strip
from workshop.typeset.truth import Role

SENTENCE_GAP = re.compile(r"[.?!][\"”’)*]*(?:\[[\d,– ]+\]|(?<=[a-z)]\.)\d[\d,–]*)? (?=[\"“‘(*]*[A-Z])")
ABBREVIATION = re.compile(r"\b(?:al|Figs?|Eqs?|Refs?|vs|cf|e\.g|i\.e|Dr|Mrs?|Ms|Prof|St|No|ca|spp?|var|v|[A-Z])\. $")
SURE_OPENER = re.compile(r"(?:The|This|These|In|We|It|An|For|After|However|To|All|As),? ")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    role: Role = Role.HEADING


@dataclass(frozen=True)
class Paragraph:
    sentences: tuple[str, ...]
    role: Role = Role.BODY
    label: str = ""  # a list item's bullet, or a reference's number
    quoted: bool = False
    small: bool = False  # as some journals set their methods
    resumes: Literal["", "paragraph", "sentence"] = ""  # what it carries on, after a formula
    footnote: str = ""
    depth: int = 0  # of a clause within clauses, each set further in
    side_note: str = ""  # in the margin beside its first lines


@dataclass(frozen=True)
class Listing:
    """Rows that keep their line breaks: program text, a list, a table without a caption, contents or signatures."""

    rows: tuple[tuple[str, ...], ...]  # of cells; spaces before the first set it in
    style: Style
    stops: tuple[float, ...] = (0,)  # shares of the column at which the cells begin
    role: Role = Role.LISTING
    leader: str = ""  # fills the way to the last cell, which is then set to the right
    ends_page: bool = False


@dataclass(frozen=True)
class Formula:
    text: str
    number: str = ""
    denominator: str = ""


@dataclass(frozen=True)
class Figure:
    label: str
    caption: str
    draw: Callable[[float, Style], Strip]  # given its width and the style of its lettering
    wide: bool = False  # across all columns
    wrapped: bool = False  # the next paragraph flows round it


@dataclass(frozen=True)
class Table:
    label: str
    caption: str
    rows: tuple[tuple[str, ...], ...]
    wide: bool = False
    note: str = ""
    sideways: bool = False  # on a page of its own


@dataclass(frozen=True)
class SideBox:
    title: str
    paragraphs: tuple[str, ...]
    wide: bool = False
    advertises: bool = False  # its lines are centred, and some are large


@dataclass(frozen=True)
class PullQuote:
    text: str


Element = Heading | Paragraph | Listing | Formula | Figure | Table | SideBox | PullQuote


@dataclass(frozen=True)
class Article:
    title: str
    body: tuple[Element, ...]
    authors: str = ""
    abstract: tuple[Paragraph, ...] = ()
    back: tuple[Heading | Paragraph, ...] = ()
    keywords: str = ""
    addresses: tuple[str, ...] = ()
    highlights: SideBox | None = None  # above the text: key points, or a magazine's standfirst
    journal: str = ""  # for the banner and the running heads
    kicker: str = ""  # "Research Article"
    imprint: tuple[str, ...] = ()  # dates, correspondence, copyright

    @property
    def sentences(self) -> list[str]:
        return [sentence for part in self.body if isinstance(part, Paragraph) for sentence in part.sentences]


def read_article(path: Path) -> Article:
    """A Markdown file with a paragraph to a line, and its abstract from NAME.summary.txt if that is there."""
    title, *lines = filter(None, map(_printable, path.read_text("utf-8").splitlines()))
    authors = lines.pop(0) if not lines[0].startswith("#") and not lines[0].endswith(".") else ""
    body: list[Element] = []
    back: list[Heading | Paragraph] = []
    for line in lines:
        marks, _, text = line.partition(" ")
        if line == "## References":
            back.append(Heading(text, role=Role.BACK_HEADING))
        elif back:
            back.append(Paragraph((line,), Role.REFERENCE))
        elif set(marks) == {"#"}:
            body += [Heading(text, max(len(marks) - 1, 1))] if text else []
        else:
            body.append(Paragraph(split_sentences(line)))
    summary = path.with_suffix(".summary.txt")
    abstract = split_sentences(_printable(summary.read_text("utf-8"))) if summary.exists() else ()
    paragraphs = (Paragraph(abstract, Role.ABSTRACT),) if abstract else ()
    return Article(title.lstrip("# "), tuple(body), authors, paragraphs, tuple(back))


def split_sentences(text: str) -> tuple[str, ...]:
    starts = [0]
    for gap in SENTENCE_GAP.finditer(text):
        if not ABBREVIATION.search(text[starts[-1] : gap.end()][-8:]) or SURE_OPENER.match(text, gap.end()):
            starts.append(gap.end())
    return tuple(text[start:stop].strip() for start, stop in zip(starts, [*starts[1:], None], strict=True) if text)


def shortened(article: Article, words: int) -> Article:
    """About that many words of the body, in runs from all through it, so that it keeps its start and its end."""
    lengths = [sum(map(_length, part.sentences)) if isinstance(part, Paragraph) else 0 for part in article.body]
    share = words / max(sum(lengths), 1)
    kept: list[Element] = []
    headings: list[Heading] = []
    credit = 0.0
    for part, length in zip(article.body, lengths, strict=True):
        credit += share * length
        if isinstance(part, Heading):
            headings = [*(above for above in headings if above.level < part.level), part]
        elif credit >= length / 2 or not kept or part is article.body[-1]:
            if isinstance(part, Paragraph) and length > words / 3:
                part = replace(part, sentences=part.sentences[: max(1, len(part.sentences) * words // (3 * length))])
            kept += [*headings, part]
            headings, credit = [], credit - min(length, words / 3)
    return replace(article, body=tuple(kept))


def _length(sentence: str) -> int:
    return sentence.count(" ") + 1


def _printable(text: str) -> str:
    """Without the characters that the face of last resort lacks."""
    text = unicodedata.normalize("NFKC", text).replace("\u2010", "-").replace("\u00ad", "")
    lacking = {ord(character): None for character in set(text) if not (character.isspace() or _prints(character))}
    return " ".join(text.translate(lacking).split())


def _prints(character: str) -> bool:
    return unicodedata.category(character)[0] not in "MC" and TIMES.face().has(character)
