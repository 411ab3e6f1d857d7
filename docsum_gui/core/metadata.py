"""What a document is cited by: its title, authors, date and source, as printed or as the reader has corrected them."""

import re
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Part, Span
from docsum_gui.core.marks import METADATA, Marks
from docsum_gui.core.quotation import quotations, quote
from docsum_gui.core.transcript import Transcript

YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
FOOTNOTE_MARKS = "*∗†‡§¶¹²³⁴⁵⁶⁷⁸⁹"
FOOTNOTE_SIGNS = re.compile(rf'[\d"{FOOTNOTE_MARKS}]')  # which tie authors to their addresses
BETWEEN_AUTHORS = 3  # x-heights; a space between words is narrower
BETWEEN_NAMES = re.compile(r",|&|·|\band\b", re.IGNORECASE)
AFTER_A_NAME = re.compile(r"(?:Jr|Sr|II|III|Esq|Inc|Ltd|(?:[A-Z][a-z]?\.[ -]?)+)\.?")  # initials or degrees too
MAX_CITED_AUTHORS = 2  # more are cited as the first "et al."


class Metadata(NamedTuple):
    """Each is empty where it is unknown."""

    title: str = ""
    authors: str = ""
    date: str = ""
    source: str = ""  # the journal, book, court or archive

    @property
    def year(self) -> str:
        return match[0] if (match := YEAR.search(self.date)) else ""

    @property
    def author_list(self) -> list[str]:
        """The names apart. Where there is a semicolon only that divides them, so that "Chen, Francine;" is one."""
        if ";" in self.authors:
            return [name for piece in self.authors.split(";") if (name := piece.strip())]
        names: list[str] = []
        for name in filter(None, map(str.strip, BETWEEN_NAMES.split(self.authors))):
            if names and (AFTER_A_NAME.fullmatch(name) or (" " not in names[-1] and self.authors.count(",") == 1)):
                names[-1] += f", {name}"
            else:
                names.append(name)
        return names


def printed_metadata(document: Document, transcript: Transcript | None) -> Metadata:
    """As found in the document. Without a transcript, a scan gives only the words that were spelled for structure."""

    def text(span: Span | None) -> str:
        if span is None:
            return ""
        if transcript:
            return " ".join(word.text for word in quotations(document, [span], transcript)[0].words if word.rows)
        words = [document.layout.spelling(row) for row in span.tolist()]
        return " ".join(words) if all(words) else ""

    authors = text(document.authors)
    if authors and not BETWEEN_NAMES.search(authors):
        authors = ", ".join(map(text, _side_by_side(document)))
    authors = re.sub(r"^by\s+", "", FOOTNOTE_SIGNS.sub("", authors), flags=re.IGNORECASE)
    authors = re.sub(r"\s*,[\s,]*", ", ", " ".join(authors.split())).strip(", ")
    title = name_of(document, document, transcript) or text(document.title)
    return Metadata(title.rstrip(f" {FOOTNOTE_MARKS}"), authors, text(document.date).strip(f"()[],.; {FOOTNOTE_MARKS}"))


def name_of(document: Document, titled: Document | Part, transcript: Transcript | None) -> str:
    """The name of a document or of one of its parts, or "" if it has none.

    A name that was spelled in haste for structure gives way to the transcript where their letters differ. One from the
    reader or from the file's bookmarks stays.
    """
    name, title = titled.name or "", titled.title
    given = {text for _, text in document.edits.names} | {mark.title.strip() for mark in document.layout.bookmarks}
    if title is None or not transcript or name in given or (name and document.layout.route == "text"):
        return name
    spelled = quote(document, title, transcript)
    return name if name and re.sub(r"\W", "", name) == re.sub(r"\W", "", spelled) else spelled


def _side_by_side(document: Document) -> list[Span]:
    """The authors' words, cut at each new line and wide space."""
    rows, words = document.authors, document.words
    if rows is None:
        return []
    gaps = (words.box[rows[1:], 0] - words.box[rows[:-1], 2]) / words.size[rows[1:]].clip(0.1)
    return np.split(rows, 1 + np.flatnonzero((gaps < -BETWEEN_AUTHORS) | (gaps > BETWEEN_AUTHORS)))


def metadata_of(document: Document, marks: Marks, transcript: Transcript | None, part: int | None = None) -> Metadata:
    """With the reader's corrections. A part has its own title, and the file as its source."""
    given = {mark.kind.value: mark.text for mark in marks if mark.kind in METADATA}
    whole = printed_metadata(document, transcript)._replace(**given)
    if part is None or len(document.parts) == 1:
        return whole
    own = printed_metadata(document.part(part), transcript)
    source = given.get("source") or (whole.title if whole.title != own.title else "")
    return Metadata(own.title, own.authors or whole.authors, own.date or whole.date, source)


def cited_pages(document: Document, span: Span) -> str:
    """Such as "p. 135" or "pp. iv–v": the printed numbers where they are known, else the places in the file."""
    first, last = (document.labels[page] or str(page + 1) for page in document.layout.pages_of(span[[0, -1]]).tolist())
    return f"p. {first}" if first == last else f"pp. {first}–{last}"


def citation(metadata: Metadata, file_name: str, pages: str) -> str:
    """Such as "Ada Byron (1843), Notes on the Engine, p. 135". The file's name stands in for an unknown title."""
    names = metadata.author_list
    authors = f"{names[0]} et al." if len(names) > MAX_CITED_AUTHORS else " and ".join(names)
    title, year = metadata.title or file_name, f" ({metadata.year})" if metadata.year else ""
    opening = f"{authors}{year}, {title}" if authors else f"{title}{year}"
    return ", ".join(filter(None, (opening, metadata.source, pages)))
