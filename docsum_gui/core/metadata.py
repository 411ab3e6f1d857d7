"""What a document is cited by: its title, authors, date and source, as printed or as the reader has corrected them."""

import re
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Part, Span
from docsum_gui.core.imprint import (
    CASE_NAME,
    YEAR,
    Imprint,
    ReferenceType,
    date_of_execution,
    front_lines,
    outer_sentences,
    read_imprint,
    uncapitalized,
    with_mended_year,
)
from docsum_gui.core.marking.annotations import part_of_word
from docsum_gui.core.marking.marks import METADATA, MarkKind, Marks
from docsum_gui.core.quoting.quotation import quotations, quote, quote_line
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Words

FOOTNOTE_MARKS = "*∗†‡§¶¹²³⁴⁵⁶⁷⁸⁹"
FOOTNOTE_SIGNS = re.compile(rf'[\d"{FOOTNOTE_MARKS}]')  # which tie authors to their addresses
# A patent's number for its field of the title, and the mark of a footnote, which may be misread as a figure.
AROUND_A_TITLE = re.compile(rf"^[\[(]\d\d?[\])]? |[ {FOOTNOTE_MARKS}]+$|(?<=[a-z]{{5}})\d$")
NO_ISSUER = re.compile(r"\d|…|\b(?:of|and|for|the|by)$")  # a citation, an address, or a piece of a longer name
LEGIBLE = 0.3  # the mean confidence in its words, below which a title, a name, a date or a source is not given as text
BETWEEN_AUTHORS = 3  # x-heights; a space between words is narrower
BETWEEN_NAMES = re.compile(r"[,&·|]|\band\b", re.IGNORECASE)
# A line of authors that the next goes on with: it ends in an initial, a mark, or a first name after another's name.
UNFINISHED_NAME = re.compile(r"(?:^|(?<![\w.])[A-Z]\.|[;-]|(?:^|[,&]|\band) ?[^\s,.]*)$")
AFTER_A_NAME = re.compile(
    r"(?i:jr|sr|iii?|esq|bart|ph\.?d|inc|ltd|(?:hon\.)?(?:[a-z]{1,2}\.[ -]?)+[a-z]?)\.?"
)  # initials or degrees too
CHAPTER = re.compile(r"(?i)(?:chap(?:ter|\.)|cap[ií]tulo|chapitre|kapitel|book|letter|lecture)\s+\w|[IVXL]+\b")


class Metadata(NamedTuple):
    """The details that a reader can correct. Each is empty where it is unknown."""

    title: str = ""
    authors: str = ""
    date: str = ""
    source: str = ""  # the journal and volume, the publisher, the court and docket, or the archive

    @property
    def year(self) -> str:
        return match[0] if (match := re.search(YEAR, self.date)) else ""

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


class Reference(NamedTuple):
    """The one record of a document or a part, from which its citations, RIS, CSV and Word are made."""

    type: ReferenceType
    details: Metadata
    book: str = ""  # of a chapter
    pages: str = ""  # such as "104–111", if they are a part of something larger


def printed_metadata(document: Document, transcript: Transcript | None) -> Metadata:
    """As found in the document. Without a transcript, a scan gives only the words that were spelled for structure."""
    return _printed(document, transcript)[0]


def _printed(document: Document, transcript: Transcript | None) -> tuple[Metadata, Imprint]:
    def text(span: Span | None) -> str:
        if span is None:
            return ""
        if transcript:
            return joined(word.text for word in quotations(document, [span], transcript)[0].words if word.rows)
        words = [document.layout.spelling(row) for row in span.tolist()]
        return joined(words) if all(words) else ""

    authors = ""
    for piece in filter(None, map(text, side_by_side(document.words, document.authors))):
        authors += (" " if UNFINISHED_NAME.search(authors) else ", ") + piece
    authors = re.sub(r"^by\s+", "", FOOTNOTE_SIGNS.sub("", authors), flags=re.IGNORECASE)
    authors = re.sub(r"\s*,[\s,]*", ", ", " ".join(authors.split())).strip(",: ")
    title = name_of(document, document, transcript) or text(document.title)
    title, date = AROUND_A_TITLE.sub("", title), text(document.date).strip(f"()[],.; {FOOTNOTE_MARKS}")
    title = title.removesuffix('"') if title.count('"') == 1 else title  # an asterisk that was misread
    lines = [quote_line(document, rows, transcript) for rows in front_lines(document)] if transcript else []
    imprint, names = read_imprint(title, lines), Metadata(authors=authors).author_list
    if not title and len(document.parts) > 1 and imprint.type is ReferenceType.CASE:
        imprint = Imprint()  # it is that of one case among several
    if imprint.type is ReferenceType.PATENT:  # each inventor is followed by a town
        names = [name for piece in authors.split(";") for name in Metadata(authors=piece).author_list[:1]]
    date = with_mended_year(date)
    if not re.search(YEAR, date) or _is_garbled(document.date, transcript):
        date = date_of_execution(list(map(text, outer_sentences(document)))) or imprint.year
    names = [] if _is_garbled(document.authors, transcript) else names
    issuer = uncapitalized(text(document.source)).strip(" ,;:")
    source = imprint.source or ("" if NO_ISSUER.search(issuer) or _is_garbled(document.source, transcript) else issuer)
    is_given = document.name in dict(document.edits.names).values()
    title = "" if not is_given and (document.title_in_doubt or _is_garbled(document.title, transcript)) else title
    return Metadata(title, "; ".join(names), date, source), imprint


def _is_garbled(span: Span | None, transcript: Transcript | None) -> bool:
    if span is None or not transcript:
        return False
    letters = [len(transcript.text[row]) + 0.1 for row in span.tolist()]
    return bool(np.average(transcript.confidence[span], weights=letters) < LEGIBLE)


def name_of(document: Document, titled: Document | Part, transcript: Transcript | None) -> str:
    """The name of a document or of one of its parts, or "" if it has none.

    It is the one that structure gave, so that every output spells it alike. The transcript is used only where
    structure gave none, or where the reader has corrected a word of it.
    """
    name, title = titled.name or "", titled.title
    given = {text for _, text in document.edits.names} | {mark.title.strip() for mark in document.layout.bookmarks}
    if title is None or not transcript or name in given or (name and document.layout.route == "text"):
        return name
    if name and not any(transcript.text[row] for row in title[transcript.confidence[title] == 1]):
        return name
    spelled = quote(document, title, transcript)
    return name if name and re.sub(r"\W", "", name) == re.sub(r"\W", "", spelled) else spelled


def side_by_side(words: Words, rows: Span | None) -> list[Span]:
    """The authors' words, cut at each new line and wide space."""
    if rows is None:
        return []
    gaps = (words.box[rows[1:], 0] - words.box[rows[:-1], 2]) / words.size[rows[1:]].clip(0.1)
    return np.split(rows, 1 + np.flatnonzero((gaps < -BETWEEN_AUTHORS) | (gaps > BETWEEN_AUTHORS)))


def metadata_of(document: Document, marks: Marks, transcript: Transcript | None) -> Metadata:
    """With the reader's corrections."""
    return reference_of(document, marks, transcript).details


def reference_of(document: Document, marks: Marks, transcript: Transcript | None, part: int | None = None) -> Reference:
    """With the reader's corrections. A chapter or an opinion takes from its file what it does not say itself."""
    given = {mark.kind.value: mark.text for mark in marks if mark.kind in METADATA}
    printed, imprint = _printed(document, transcript)
    chosen = next((mark.text for mark in marks if mark.kind is MarkKind.TYPE and mark.text in list(ReferenceType)), "")
    kind = ReferenceType(chosen) if chosen else imprint.type or _likely_type(document)
    whole = printed._replace(**given)
    if part is None or len(document.parts) == 1:
        pages = _printed_pages(document, range(len(document.labels)))
        is_within = kind in (ReferenceType.ARTICLE, ReferenceType.PAPER, ReferenceType.CHAPTER)
        counts_alone = re.match(r"1\b|.*-", pages)  # as an offprint does, or an article that is known by its number
        return Reference(kind, whole, pages=pages if is_within and not counts_alone else "")
    alone, pages = document.part(part), _printed_pages(document, document.parts[part].pages)
    own, imprint = _printed(alone, transcript)
    if own.title == printed.title and (own.title or not part):
        return Reference(kind, whole, pages=pages)
    is_opinion = kind is ReferenceType.CASE and bool(printed.title) and own.title.startswith(printed.title)
    stands_alone = own.authors or imprint.type or not whole.title or kind is ReferenceType.CASE  # as in a bundle
    if stands_alone and not is_opinion and kind not in (ReferenceType.BOOK, ReferenceType.THESIS):
        own = own._replace(source=own.source or given.get("source", ""))
        return Reference(imprint.type or _likely_type(alone), own, pages=pages)
    own = Metadata(own.title, own.authors or whole.authors, own.date or whole.date, own.source or whole.source)
    return Reference(kind, own) if is_opinion else Reference(ReferenceType.CHAPTER, own, whole.title, pages)


def cited_part(document: Document, row: int) -> int | None:
    """The part by which a word is cited: one with authors or a case of its own. Any other is cited by its file."""
    index = part_of_word(document, row)
    part = document.parts[index]
    return (
        index if len(document.parts) > 1 and (part.authors is not None or CASE_NAME.search(part.name or "")) else None
    )


def _likely_type(document: Document) -> ReferenceType:
    """By its build, where its first pages do not say."""
    if sum(bool(CHAPTER.match(part.name or "")) for part in document.parts) > 1:
        return ReferenceType.BOOK
    return ReferenceType.ARTICLE if document.abstract and len(document.parts) == 1 else ReferenceType.DOCUMENT


def _printed_pages(document: Document, pages: range) -> str:
    ends = (document.labels[pages[0]], document.labels[pages[-1]]) if pages else (None,)
    return "–".join(dict.fromkeys(filter(None, ends))) if all(ends) else ""


def cited_pages(document: Document, span: Span) -> str:
    """Such as "p. 135" or "pp. iv–v"."""
    pages = locator(document, span)
    return f"pp. {pages}" if "–" in pages else f"p. {pages}"


def locator(document: Document, span: Span) -> str:
    """Such as "135" or "iv–v". A page that bears no number among others that do has its place in brackets."""
    numbered = any(label and label != str(place) for place, label in enumerate(document.labels, 1))
    pages = document.layout.pages_of(span[[0, -1]]).tolist()
    names = (document.labels[page] or (f"[{page + 1}]" if numbered else str(page + 1)) for page in pages)
    return "–".join(dict.fromkeys(names))
