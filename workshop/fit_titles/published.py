"""Real documents whose title, and perhaps authors, year and chapters, are known."""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pymupdf
from rapidfuzz import fuzz

from docsum_gui.core.imprint import year_in
from docsum_gui.core.layout import Layout, PageSize
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.pages.text import layer
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.parts.page_signs import Opens
from docsum_gui.structure.titles.front_lines import front_lines
from docsum_gui.structure.titles.keywords import APPARATUS, DATE
from workshop.fit_titles.network import Described
from workshop.fit_titles.sketch import TAGS, Example, misspelled, moved
from workshop.fit_titles.volumes import EITHER, NOTHING, Truth, described, opening, spelled
from workshop.holdout import is_held_out
from workshop.typeset.dice import Dice
from workshop.typeset.scanner import scan_pdf

ALIKE = 80  # percent, from which a line is a piece of a known text
SCANNED = 0.25  # share of the TeX documents
PAGES = 2  # that are read of a document for its title
LONGEST, LONGEST_BOOK = 10, 24  # pages that are read of an article, and of a document with chapters
FREE_LICENCES = re.compile(r"lppl[\d.a-c]*|pd|mit|bsd\d?|apache2|cc0|cc-by-\d")


class Known(NamedTuple):
    """A born-digital document."""

    path: Path
    title: str
    authors: str | None = None
    chapters: bool = False  # whether its bookmarks of the first level are such


def known_documents(journals: Path, tex: Path) -> list[Known]:
    """The articles that are not held out, and each PDF of TeX Live's documentation with a source and a free licence."""
    known = []
    for path in (path for path in sorted(journals.glob("*.pdf")) if not is_held_out(path)):
        truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
        known += [Known(path, " ".join(truth["words"][word][5] for word in truth["title"]))]
    listed = "\n".join(gzip.decompress(path.read_bytes()).decode() for path in tex.rglob("Licenses.gz"))
    free = {name for name, licence in re.findall(r"(?m)^(\S+): (.*)$", listed) if FREE_LICENCES.fullmatch(licence)}
    for path in sorted(tex.rglob("*.pdf")):
        if free.intersection(path.parts[-4:-1]) and (source := _source(path)):
            chapters = "\\chapter" in source
            if (titles := _arguments(source, "title")) and (chapters or "\\section" in source):
                known.append(Known(path, titles[0], " ".join(_arguments(source, "author")) or None, chapters))
    return known


def _source(pdf: Path) -> str:
    """The TeX beside a PDF, without its comments. Debian packs the longer ones."""
    plain, packed = pdf.with_suffix(".tex"), pdf.with_suffix(".tex.gz")
    text = plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes()) if packed.exists() else b""
    return re.sub(r"(?<!\\)%.*", "", text.decode(errors="replace"))


def first_pages(known: list[Known], theses: Path, dice: Dice) -> Iterator[Example | None]:
    """Each document from its text layer and perhaps from a simulated scan, and scanned title pages less every third."""
    with Pool(1) as pool, TemporaryDirectory() as folder:

        def seen(path: Path) -> Layout:
            return start(pool, Request(Source((path,)), "image", cache=False)).result().layout

        for path in (path for place, path in enumerate(sorted(theses.glob("*.tif"))) if place % 3 != 2):
            record = json.loads(path.with_suffix(".record.json").read_text(encoding="utf-8"))
            yield _labelled(seen(path), record.get("title") or "", record.get("author"), record.get("year"))
        for path, title, authors, _ in known:
            if example := _labelled(_layout(_pages(path, PAGES)), title, authors):
                yield example
            if example and (not authors or dice.chance(SCANNED)):
                with pymupdf.open(path) as pdf:
                    pdf.select([0])
                    scan = scan_pdf(pdf.tobytes(), dice.pick("office", "photocopy", "fax"), dice.getrandbits(16))
                yield _labelled(seen(scan.save(Path(folder, "scan.tif"))), title, authors)


def files(known: list[Known], count: int, dice: Dice) -> Iterator[Described]:
    """Published documents, alone and bound one after another."""
    documents = []
    for path, _, authors, chapters in known:
        pages = _pages(path, LONGEST_BOOK if chapters else LONGEST)
        truth = _chapters(path, len(pages)) if chapters else [NOTHING] * len(pages)
        if truth and len(pages) > 1:
            documents += [(pages, [opening(Opens.DOCUMENT), *truth[1:]])] * (1 if authors else 3)
    for _ in range(count):
        chosen = dice.sample(documents, dice.pick(1, 1, 2, 3))
        layout = _layout([page.on_page(at) for at, page in enumerate(page for own, _ in chosen for page in own)])
        if dice.chance(0.7):  # as few words are spelled from pixels
            texts = spelled(layout.words, list(layout.words.text or ()), dice, 0.02)
            layout = replace(layout, route="image", words=replace(layout.words, text=None), display_text=texts)
        yield described(layout, [truth for _, own in chosen for truth in own])


def _chapters(path: Path, count: int) -> list[Truth]:
    """What the bookmarks say of so many pages; nothing if they are too few. The front matter may have none."""
    with pymupdf.open(path) as pdf:
        marks = {page - 1: title for level, title, page in pdf.get_toc() if level == 1 and 0 < page <= count}
    kinds = {page: Opens.APPARATUS if APPARATUS.match(title) else Opens.CHAPTER for page, title in marks.items()}
    chapters = [page for page, kind in kinds.items() if kind is Opens.CHAPTER]
    if len(chapters) < 2:
        return []
    return [
        EITHER if page < chapters[0] else opening(kinds[page]) if page in kinds else NOTHING for page in range(count)
    ]


def _arguments(source: str, command: str) -> list[str]:
    """What each use of a TeX command is given, as plain text and without its notes."""
    group = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    given = re.findall(rf"(?i)\\{command}\s*(?:\[[^]]*\])?\s*{group}", source)
    given = [re.sub(rf"\\(?:thanks|footnote|inst|email|affil\w*)\s*{group}", "", text) for text in given]
    if command == "author":  # the lines under a name are its address
        given = [re.split(r"\\\\", name)[0] for text in given for name in re.split(r"(?i)\\and\b", text)]
    return [re.sub(r"\\(?!(?:La)?TeX)[a-zA-Z]+|\W", " ", text) for text in given]


def _pages(path: Path, most: int) -> list[layer.PageText]:
    with pymupdf.open(path) as pdf:
        return list(map(layer.read_page, pdf.pages(0, min(most, len(pdf)))))


def _layout(pages: list[layer.PageText]) -> Layout:
    return layer.gather(pages, [PageSize(page.leaf.width, page.leaf.height) for page in pages])


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower().replace("1", "l").replace("0", "o")))


def _pieces(texts: Sequence[str], whole: str) -> np.ndarray:
    """Which lines are a piece of a text, or hold little more than it."""
    whole = _letters(whole)
    return np.array([2 < len(own) < 1.5 * len(whole) + 8 and fuzz.partial_ratio(own, whole) > ALIKE for own in texts])


def _labelled(layout: Layout, title: str, authors: str | None = None, year: int | None = None) -> Example | None:
    """None unless the title is found, whole, on the first leaf."""
    if not len(layout.words):
        return None
    lines, _ = front_lines(Leaves(segment(layout)))
    texts, first = list(map(_letters, lines.text)), lines.leaf == 0
    said = _pieces(texts, title)
    if not (said & first).any():
        return None
    titled = said & first & (lines.size > 0.6 * lines.size[said & first].max())
    titled &= np.abs(lines.y - lines.y[(titled * lines.size * lines.words).argmax()]) < 0.15
    if fuzz.ratio("".join(np.array(texts)[titled]), _letters(title)) < ALIKE:
        return None
    truth = np.column_stack(
        [np.where(said & ~first & (lines.y > 0.12), np.nan, titled), np.zeros((len(texts), TAGS - 1))]
    )
    truth[~titled, -1] = np.nan  # the source is not known
    named = _pieces(texts, authors or "") & first & ~titled & (lines.words > 1)
    # Names that were not matched may be near the title, and those that were may be said again.
    truth[first & ~titled & (lines.y < 0.6) & (not named.any() or year is None), 1] = np.nan
    truth[named, 1] = np.where(lines.y[named] < lines.y[named].min(initial=1) + 0.1, 1, np.nan)
    years = list(map(year_in, lines.text))
    dates = np.array([bool(own or DATE.search(text)) for own, text in zip(years, lines.text, strict=True)])
    truth[dates, 2] = np.nan
    if year:
        right = np.array([own == str(year) for own in years])
        truth[dates, 2] = right[dates]
    return Example(lines, truth)


def varied(example: Example, dice: Dice) -> Example:
    """The same pages on other paper, and more worn."""
    lines, rng, wear = moved(example.lines, dice), np.random.default_rng(dice.getrandbits(32)), dice.random()
    count = len(lines.leaf)
    lines = lines._replace(
        size=lines.size * rng.lognormal(0, 0.05 * wear, count),
        bold=np.abs(lines.bold - np.abs(rng.normal(0, 0.2 * wear, count))).clip(0, 1),
        text=np.array([misspelled(text, dice, 0.08 * wear) for text in lines.text], object),
    )
    if dice.chance(0.6):
        lines.text[(lines.words > 5) & (lines.small > 0.5) & (example.truth[:, 0] == 0)] = ""
    return Example(lines, example.truth)
