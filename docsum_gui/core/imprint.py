"""Reads what a document's first pages say of its kind and its source: a journal, a publisher, a court."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.marking.anchors import centres_inside

FRONT_LEAVES = 3  # a cover, a title page and its back, or an opening and two running heads
FRONT_LINES = 50  # of one leaf
NEXT_LINES = 3  # among which is the one straight below, since the lines of columns alternate
OUTER_SENTENCES = 2  # at either end of a deed, among which is the one that dates it
LONGEST_LINE = 16  # words


class ReferenceType(StrEnum):
    """The values are CSL's, and are stored."""

    ARTICLE = "article-journal"
    PAPER = "paper-conference"
    BOOK = "book"
    CHAPTER = "chapter"
    REPORT = "report"
    THESIS = "thesis"
    CASE = "legal_case"
    PATENT = "patent"
    LETTER = "manuscript"
    DOCUMENT = "document"

    @property
    def label(self) -> str:
        """The name that a reader sees."""
        return {"PAPER": "Conference paper", "CASE": "Court case", "LETTER": "Letter or memo"}.get(
            self.name, self.name.title()
        )


class Imprint(NamedTuple):
    """Each is empty where the pages do not say."""

    type: ReferenceType | None = None
    source: str = ""
    year: str = ""


YEAR = r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)"
NAME = r"(?:\d )?[A-Z][\w.&'’-]*(?: (?:[A-Z][\w.&'’-]*|of|and|in|the|for|on|de|für|&))*"
CASE_NAME = re.compile(r"\S\s(?:v|vs|V|VS)\.\s+\S|^(?i:in re|in the matter of|ex parte)\s")
COURT = re.compile(
    r"(?i)(?:in the )?((?:[a-z]+ ){0,4}(?<!the )(?:court|tribunal)(?: (?:of|for)(?: [a-z]+){1,7})?)[.,]?"
)
CIRCUIT = re.compile(r"(?i)((?:for the )?(?:[a-z]+ ){1,2}(?:circuit|district of(?: [a-z]+){1,2}))[.,]?")
DOCKET = re.compile(r"(?i)^(?:case |docket |g\.r\. )?nos?\.:? ?((?:[A-Z]{1,2} )?\d[\w:–-]*\d)(?!\w)")
DECIDED = re.compile(rf"(?i)\b(?:decided|filed):? \w+\.? \d\d?, ({YEAR})")
PATENT = re.compile(r"(?i)\bunited states patent\b|^U\.S\. Patent\b(?! doc)|\b(?:letters patent|patent specification)")
PATENT_NUMBER = re.compile(r"(?:\W*\d\d\W+)?(?:Patent No\.:? )?(?:US )?(\d{1,2},\d{3},\d{3})(?: [AB]\d)?")
THESIS = re.compile(r"(?i)^(?:an? |this )?(?:\w+ )?(?:thesis|dissertation)\b(?: (?:by|submitted|presented|has)\b|$)")
DEGREE = re.compile(r"(?i)partial fulfil+ment|for the degree of")
SCHOOL = re.compile(rf"(?:{NAME} )?(?i:university|institute|college)(?: (?:of|and|{NAME}))*")
REPORT = re.compile(
    rf"(?:{NAME} )?(?i:(?:technical|research|contractor) (?:report|note|memorandum|paper)|report no\.)(?: [\w/.-]*\d)?"
)
LETTER = re.compile(r"Dear \w|(?i:(?:subject|re|from) ?: \S|memorandum(?: for .*)?$)")
PROCEEDINGS = re.compile(r"(?:In )?(Proceedings of .*?(?:Conference|Meeting|Symposium|Workshop|Congress)[^,]*),?.*")
# A journal's name and volume, with the year before them, between them or after them.
JOURNAL = re.compile(
    rf"(?P<name>{NAME}),? (?:(?:\(?(?P<before>{YEAR})\)?[;,]? )(?:Vol(?:ume|\.) )?|Vol(?:ume|\.) "
    rf"|(?=\d+(?:, ?[\d–-]+)? \({YEAR}\)))"
    rf"(?P<volume>\d{{1,3}})(?:,? (?:No\.|Number|Issue) (?P<issue>\d+)|\((?P<bracketed>\d{{1,2}})\))?"
    rf"(?:$|[:,]| \((?={YEAR}))(?P<rest>.*)"
)
MONTH = re.compile(r"(?i)\b(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:\w*(?:ary|ch|il|ust|ber))?\.?$")
VOLUME = re.compile(r"(?i)vol(?:ume|\.) ?\d+,? (?:number|no\.|issue|article)\b|\bdoi(?::|\.org/| 10\.)|^journal of ")
PUBLISHER = re.compile(
    rf"(?i:published by )?({NAME},? (?i:press|publishers?|publishing(?: co\.| company)?|& co\.|& sons|verlag)),?\.?"
)
COPYRIGHT = re.compile(rf"(?i)(?:©|copyright\b)\D{{0,20}}(?:{YEAR}, )*({YEAR})")
EXECUTED = re.compile(
    rf"(?i)\b(?:made|entered|executed|signed|adopted|passed|approved|dated|given|done)\b.{{0,60}}\bthis\b.{{0,16}}"
    rf"\bday of (\w+),? (?:A\. ?D\.,? )?({YEAR})"
)
WORN_YEAR = re.compile(r"\b(?:[1lI][5-9]|2[0Oo])[\dOolI]{2}\b")  # a typewriter has one key for "l" and "1"
WORN_FIGURES = str.maketrans("lIOo", "1100")
SMALL_WORD = re.compile(r"(?i)an?|and|as|at|by|for|from|in|of|on|or|the|to|vs?\.|with")


def front_lines(document: Document) -> list[Span]:
    """The short lines outside the text on the first leaf and on title pages, and the running heads of the others."""
    words, found = document.words, list[Span]()
    leaves = sorted({block.leaf for block in document.blocks})[:FRONT_LEAVES]
    start, stop = np.searchsorted(words.leaf, [leaves[0], leaves[-1] + 1]) if leaves else (0, 0)
    texts = [one.words for one in (*document.abstract, *document.sentences) if one.words[0] < stop]
    with_text = {int(words.leaf[span[0]]) for span in texts}
    rows = np.setdiff1d(np.arange(start, stop), np.concatenate([np.empty(0, int), *texts]))
    for leaf in leaves:
        own = rows[words.leaf[rows] == leaf]
        blocks = np.array([block.box for block in document.blocks if block.leaf == leaf])  # a part may share its leaf
        own = own[centres_inside(words.box[own], blocks).any(axis=1)]
        lines = np.split(own, np.flatnonzero(np.diff(words.line[own])) + 1)
        lines = sorted((one for one in lines if 0 < len(one) <= LONGEST_LINE), key=lambda one: words.baseline[one[0]])
        ends = FRONT_LINES // 2 if leaf == leaves[0] or leaf not in with_text else 2
        found += lines if len(lines) <= 2 * ends else lines[:ends] + lines[-ends:]
    return found


def outer_sentences(document: Document) -> list[Span]:
    return [one.words for one in (*document.sentences[:OUTER_SENTENCES], *document.sentences[-OUTER_SENTENCES:])]


def date_of_execution(sentences: Sequence[str]) -> str:
    """The month and year in words such as "made this 5th day of April, 1975"; else empty."""
    return next((f"{match[1].title()} {match[2]}" for match in map(EXECUTED.search, sentences) if match), "")


def read_imprint(title: str, lines: Sequence[str]) -> Imprint:
    """`lines` are the text of `front_lines`."""

    def first(pattern: re.Pattern[str], whole: bool = True) -> re.Match[str] | None:
        return next(filter(None, map(pattern.fullmatch if whole else pattern.search, lines)), None)

    year = match[1] if (match := first(COPYRIGHT, whole=False)) else ""
    if (court := first(COURT)) and (CASE_NAME.search(title) or first(DOCKET, whole=False)):
        below = lines[lines.index(court[0]) + 1 :][:NEXT_LINES]
        circuit, docket = next(filter(None, map(CIRCUIT.fullmatch, below)), None), first(DOCKET, whole=False)
        names = [uncapitalized(one[1]) for one in (court, circuit) if one]
        source, decided = ", ".join([*names, *([f"No. {docket[1]}"] if docket else [])]), first(DECIDED, whole=False)
        return Imprint(ReferenceType.CASE, source, decided[1] if decided else "")
    if first(PATENT, whole=False):
        return Imprint(ReferenceType.PATENT, f"No. {match[1]}" if (match := first(PATENT_NUMBER)) else "")
    if first(THESIS, whole=False) or first(DEGREE, whole=False):
        return Imprint(ReferenceType.THESIS, uncapitalized(match[0]) if (match := first(SCHOOL)) else "", year)
    if (journal := first(JOURNAL)) and not MONTH.search(journal["name"]):
        issue, dated = journal["issue"] or journal["bracketed"], re.search(rf"\(({YEAR})\)", journal["rest"])
        source = f"{uncapitalized(journal['name'])}, {journal['volume']}" + f"({issue})" * bool(issue)
        return Imprint(ReferenceType.ARTICLE, source, journal["before"] or (dated[1] if dated else year))
    if match := first(PROCEEDINGS):
        return Imprint(ReferenceType.PAPER, match[1], year)
    if match := first(REPORT):
        return Imprint(ReferenceType.REPORT, match[0] if match[0][-1].isdigit() else "", year)
    if first(VOLUME, whole=False):
        return Imprint(ReferenceType.ARTICLE, "", year)
    if any(map(LETTER.match, lines)):
        return Imprint(ReferenceType.LETTER)
    if match := first(PUBLISHER):
        return Imprint(ReferenceType.BOOK, uncapitalized(match[1]), year)
    return Imprint(None, "", year)


def with_mended_year(text: str) -> str:
    """The text with figures for the letters in a worn year."""
    return WORN_YEAR.sub(lambda year: year[0].translate(WORN_FIGURES), text)


def year_in(text: str) -> str:
    """The first year, or "" if there is none."""
    return match[0] if (match := re.search(YEAR, with_mended_year(text))) else ""


def uncapitalized(text: str) -> str:
    """What is printed all in capitals, as a title is written. Numerals and words with no vowel stay as they are."""

    def word(match: re.Match[str]) -> str:
        before = text[: match.start()].rstrip()
        if SMALL_WORD.fullmatch(match[0]) and before and not before.endswith(":"):
            return match[0].lower()
        return match[0] if re.fullmatch(r"[IVX]{2,}\.?|[^AEIOUY]{2,}", match[0]) else match[0].capitalize()

    return re.sub(r"[^\W\d_][\w'’]*\.?", word, text) if re.sub(r" v\. |^In re ", " ", text).isupper() else text
