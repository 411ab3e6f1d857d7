"""Real first pages whose title, and perhaps authors and year, are known."""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pymupdf
from rapidfuzz import fuzz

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
from docsum_gui.structure.titles.keywords import DATE, YEAR_IN_TEXT
from workshop.fit_titles.network import Described
from workshop.fit_titles.sketch import Example, misspelled
from workshop.fit_titles.volumes import described
from workshop.holdout import is_held_out
from workshop.typeset.dice import Dice

ALIKE = 80  # percent, from which a line is a piece of a known text
PAGES = 3  # that are read of a born-digital document
LONGEST = 14  # pages of an article in a bundle
FREE_LICENCES = re.compile(r"lppl[\d.a-c]*|pd|mit|bsd\d?|apache2|cc0|cc-by-\d")


def theses(folder: Path) -> Iterator[Example | None]:
    """Scanned title pages beside their NAME.record.json. Every third is held out."""
    with Pool(1) as pool:
        for path in (path for place, path in enumerate(sorted(folder.glob("*.tif"))) if place % 3 != 2):
            record = json.loads(path.with_suffix(".record.json").read_text(encoding="utf-8"))
            layout = start(pool, Request(Source((path,)), "image", cache=False)).result().layout
            yield _labelled(layout, record.get("title") or "", record.get("author"), record.get("year"))


def journals(folder: Path) -> Iterator[Example | None]:
    for path in (path for path in sorted(folder.glob("*.pdf")) if not is_held_out(path)):
        truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
        yield _labelled(_layout(_pages(path, PAGES)), " ".join(truth["words"][word][5] for word in truth["title"]))


def tex_samples(folder: Path) -> Iterator[Example | None]:
    for path, source in _tex_documents(folder):
        title, authors = _arguments(source, "title")[0], " ".join(_arguments(source, "author"))
        yield _labelled(_layout(_pages(path, PAGES)), title, authors or None)


def _tex_documents(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each PDF with its source in TeX Live's documentation, unpacked there, if it has a title and a free licence."""
    listed = "\n".join(gzip.decompress(path.read_bytes()).decode() for path in folder.rglob("Licenses.gz"))
    free = {name for name, licence in re.findall(r"(?m)^(\S+): (.*)$", listed) if FREE_LICENCES.fullmatch(licence)}
    for path in sorted(folder.rglob("*.pdf")):
        if free.intersection(path.parts[-4:-1]) and path.with_suffix(".tex").exists():
            source = re.sub(r"(?<!\\)%.*", "", path.with_suffix(".tex").read_text("utf-8", "replace"))
            if _arguments(source, "title"):
                yield path, source


def bundles(journals: Path, tex: Path, count: int, dice: Dice) -> Iterator[Described]:
    """Published articles, alone and bound one after another."""
    paths = [path for path in sorted(journals.glob("*.pdf")) if not is_held_out(path)]
    samples = [path for path, source in _tex_documents(tex) if "\\section" in source and "\\chapter" not in source]
    articles = [_pages(path, LONGEST) for path in paths] * 3 + [_pages(path, LONGEST // 2) for path in samples]
    for _ in range(count):
        chosen = dice.sample(articles, dice.randint(1, 3))
        pages = [page.on_page(place) for place, page in enumerate(page for article in chosen for page in article)]
        opens = [None if place else Opens.DOCUMENT for article in chosen for place in range(len(article))]
        yield described(_layout(pages), opens)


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
    truth = np.column_stack([np.where(said & ~first & (lines.y > 0.12), np.nan, titled), np.zeros((len(texts), 2))])
    named = _pieces(texts, authors or "") & first & ~titled & (lines.words > 1)
    # Names that were not matched may be near the title, and those that were may be said again.
    truth[first & ~titled & (lines.y < 0.6) & (not named.any() or year is None), 1] = np.nan
    truth[named, 1] = np.where(lines.y[named] < lines.y[named].min(initial=1) + 0.1, 1, np.nan)
    years = [match[0] if (match := YEAR_IN_TEXT.search(text)) else "" for text in lines.text]
    dates = np.array([bool(own or DATE.search(text)) for own, text in zip(years, lines.text, strict=True)])
    truth[dates, 2] = np.nan
    if year:
        right = np.array([own.translate(str.maketrans("lIOo", "1100")) == str(year) for own in years])
        truth[dates, 2] = right[dates]
    return Example(lines, truth)


def varied(example: Example, dice: Dice) -> Example:
    """The same pages on other paper, and more worn."""
    lines, rng = example.lines, np.random.default_rng(dice.getrandbits(32))
    count, wear, scale = len(lines.leaf), dice.random(), dice.uniform(0.9, 1.1)
    across, down = rng.normal(0, 0.02, 2)
    lines = lines._replace(
        x0=0.5 + (lines.x0 - 0.5) * scale + across,
        x1=0.5 + (lines.x1 - 0.5) * scale + across,
        y=lines.y * dice.uniform(0.9, 1.05) + down,
        size=lines.size * scale * rng.lognormal(0, 0.05 * wear, count),
        bold=np.abs(lines.bold - np.abs(rng.normal(0, 0.2 * wear, count))).clip(0, 1),
        text=np.array([misspelled(text, dice, 0.08 * wear) for text in lines.text], object),
    )
    if dice.chance(0.6):
        lines.text[(lines.words > 5) & (lines.small > 0.5) & (example.truth[:, 0] == 0)] = ""
    return Example(lines, example.truth)
