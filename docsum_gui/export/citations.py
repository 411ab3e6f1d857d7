"""References and citations in a CSL style. Their text is HTML, with no markup but that of type."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from itertools import takewhile
from string import ascii_lowercase
from typing import Any

import citeproc
import nameparser
from citeproc.source.json import CiteProcJSON
from dateutil import parser as dates

from docsum_gui.core.errors import ExportError, cause_of
from docsum_gui.core.imprint import ReferenceType, uncapitalized
from docsum_gui.core.metadata import Metadata, Reference
from docsum_gui.sheet.options import STYLES
from docsum_gui.sheet.passages import printable

SHORT_TITLE = 6  # words that stand for a document with no author
MOST_MIDDLE_NAMES = 3  # of a person
BODY = re.compile(
    r"(?i)\b(?:of|the|for|inc|ltd|co|company|corporation|university|institute|laborator\w+|cent(?:er|re)|office|"
    r"department|committee|commission|council|society|association|agency|bureau|group|board|court)\b"
)
NUMBERED = re.compile(r"(.*?)(?:(?:^|,? )No\. (\S.*)|, (\d+)(?:\((\d+)\))?)?")  # a source, and its docket or volume
CONTAINED = (ReferenceType.ARTICLE, ReferenceType.PAPER)
# citeproc-py does not escape its data, so these pass through it as characters for private use.
MASKED = {ord(sign): 0xF8F0 + place for place, sign in enumerate("&<>")}
UNMASKED = {code: html.escape(chr(sign)) for sign, code in MASKED.items()}


class Citations:
    """The references of one export or one quotation, each with the name of its file."""

    def __init__(self, style: str, references: Sequence[tuple[Reference, str]]) -> None:
        self._keys = {one: str(place) for place, one in enumerate(dict.fromkeys(references))}
        self._items = [csl_item(*one) | {"id": key} for one, key in self._keys.items()]
        _tell_apart(self._items)
        self._style = load_style(style)
        self._cited = self._bibliography()

    def cite(self, reference: tuple[Reference, str], pages: str) -> str:
        """Such as "(Byron, 1843, p. 135)"."""
        citation = citeproc.Citation([citeproc.CitationItem(self._keys[reference], locator=_locator(pages))])
        self._cited.register(citation)
        return self._tidied(str(self._cited.cite(citation, lambda item: None)))

    def listed(self) -> list[str]:
        """The list of references, in the style's order."""
        if not self._style.has_bibliography():
            return []
        return [self._tidied(str(entry)) for entry in self._bibliography().bibliography()]

    def _bibliography(self) -> citeproc.CitationStylesBibliography:
        """A new one, since citeproc-py would put the pages that were cited into the list."""
        source = CiteProcJSON([_masked(item) for item in self._items])
        made = citeproc.CitationStylesBibliography(self._style, source, citeproc.formatter.html)
        for key in self._keys.values():
            made.register(citeproc.Citation([citeproc.CitationItem(key)]))
        if self._style.has_bibliography():
            made.sort()
        return made

    def _tidied(self, text: str) -> str:
        """Without doubled stops, and without the second title that citeproc-py gives where a title is the author."""
        text = re.sub(r"([.?!](?:</i>)?)\.(?!\.)", r"\1", text.translate(UNMASKED))
        for item in (item for item in self._items if "author" not in item):
            title = rf"(?:<i>|“)?{re.escape(html.escape(item['title'], quote=False))}(?:</i>|”)?"
            text = re.sub(rf"({title}.*?)[.,]? {title}", r"\1", text, count=1, flags=re.IGNORECASE)
        return re.sub(r"\.\.(?!\.)", ".", re.sub(r"^(\[\d+\])(?=\S)", r"\1 ", text)).strip()


def load_style(style: str) -> citeproc.CitationStylesStyle:
    """One of ours by its name, or a CSL file."""
    path = str(files("docsum_gui.resources") / "styles" / f"{style}.csl") if style in STYLES else style
    try:
        with open(path, "rb") as stream:  # noqa: PTH123
            loaded = citeproc.CitationStylesStyle(stream, validate=False)
        if loaded.root.citation is None:
            raise ExportError(f"{style} only names another style: give the file of that one")
    except OSError as error:
        raise ExportError(f"The style {style} cannot be read: {cause_of(error)}") from error
    except (SyntaxError, AttributeError, ValueError) as error:
        raise ExportError(f"{style} is not a CSL style") from error
    for condition in loaded.root.iterfind(".//*[@disambiguate]"):  # citeproc-py takes it for always true
        condition.set("variable", "year-suffix")
    return loaded


def plain(text: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", text))


def csl_item(reference: Reference, file_name: str) -> dict[str, Any]:
    """A reference by CSL's names. The file's name stands in for an unknown title."""
    details, kind = reference.details, reference.type
    title = uncapitalized(printable(details.title)) or printable(file_name)
    title = re.sub(r"(?<=\w{5})\.$", "", title)
    source, number, volume, issue = NUMBERED.fullmatch(printable(details.source)).groups()  # type: ignore[union-attr]
    if volume and kind not in CONTAINED:
        source, volume, issue = printable(details.source), None, None
    opening = title.partition(": ")[0].split()
    role = "container-title" if kind in CONTAINED else "authority" if kind is ReferenceType.CASE else "publisher"
    item = {
        "type": kind.value,
        "title": title,
        "title-short": " ".join(opening if kind is ReferenceType.CASE else opening[:SHORT_TITLE]).rstrip(",;"),
        "author": [] if kind is ReferenceType.CASE else [person(printable(name)) for name in details.author_list],
        "issued": {"date-parts": [parts]} if (parts := date_parts(details)) else None,
        "container-title": uncapitalized(printable(reference.book)),
        "number": number,
        "volume": volume,
        "issue": issue,
        "page": reference.pages.replace("–", "-"),
    }
    item[role] = source
    item["page"] = item["page"] if item["container-title"] else ""
    return {name: value for name, value in item.items() if value}


def person(name: str) -> dict[str, str]:
    """The parts of a name, less its titles and degrees. That of a body stays whole."""
    parsed = nameparser.parse(name)
    if BODY.search(name) or len(parsed.middle.split()) > MOST_MIDDLE_NAMES or not (parsed.family and parsed.given):
        return {"literal": uncapitalized(name) if " " in name else name}
    shouted = any(
        word[-3:].isalpha() and word[-3:].isupper() for word in (parsed.given, parsed.family) if len(word) > 2
    )
    parsed = parsed.capitalized(force=True) if shouted else parsed
    parts = {"family": parsed.family, "given": f"{parsed.given} {parsed.middle}".strip(), "suffix": parsed.generation}
    return {part: text for part, text in parts.items() if text}


def date_parts(details: Metadata) -> list[int]:
    """The year, the month and the day, as far as they are given beyond doubt."""
    if not details.year:
        return []
    try:  # what is not given, or may be read either way round, differs between the two
        first = dates.parse(details.date, default=datetime(1, 1, 1), fuzzy=True, ignoretz=True)
        dayfirst = not details.date.startswith(details.year)
        second = dates.parse(details.date, default=datetime(2, 3, 2), fuzzy=True, ignoretz=True, dayfirst=dayfirst)
    except (ValueError, OverflowError):
        return [int(details.year)]
    pairs = zip(first.timetuple()[:3], second.timetuple()[:3], strict=True)
    parts = [one for one, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    has_month = re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d[-/.]\d", details.date)
    return parts if parts[:1] == [int(details.year)] and has_month else [int(details.year)]


def _locator(pages: str) -> citeproc.Locator:
    return citeproc.Locator("page", pages.replace("–", "-").translate(MASKED))


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _masked(one) for name, one in value.items()}
    if isinstance(value, list):
        return [_masked(one) for one in value]
    return value.translate(MASKED) if isinstance(value, str) else value


def _tell_apart(items: list[dict[str, Any]]) -> None:
    """Give a letter to each of the works that have the same first author and year."""

    def cited(item: dict[str, Any]) -> tuple[object, ...]:
        name = item["author"][0] if "author" in item else {"literal": item["title-short"]}
        return name.get("family", name.get("literal")), item.get("issued", {}).get("date-parts", [[0]])[0][0]

    counts, seen = Counter(map(cited, items)), Counter[tuple[object, ...]]()
    for item in sorted(items, key=lambda item: item["title"]):
        if counts[key := cited(item)] > 1:
            item["year-suffix"] = ascii_lowercase[seen[key] % 26] * (1 + seen[key] // 26)
            seen[key] += 1
