"""Words in two parts: after a drop cap, or hyphenated across a column or a page."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.document import Document
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Ending, Ints, Opening
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.structure.layout.lines import BodyFont, WordLines

LOWEST_CAP = 3.2  # x-heights; a capital that is two lines deep is taller
WIDEST_CAP = 2.2  # times its height; a "W" with the white beside it
CAP_SIZE = 1.7  # times the size of its lines, at the least
CAP_GAP = 3.5  # x-heights between a drop cap and its lines, at most


def with_drop_caps(lines: WordLines, font: BodyFont) -> WordLines:
    """Each drop cap becomes the first word of its paragraph's first line, and takes that line's font."""
    width, height = (lines.box[:, 2:] - lines.box[:, :2]).T
    caps = np.flatnonzero((lines.runs.lengths == 1) & (height > LOWEST_CAP * font.size) & (width < WIDEST_CAP * height))
    words, line = lines.words, np.arange(len(lines))
    box, baseline, size, bold = words.box.copy(), words.baseline.copy(), words.size.copy(), words.bold.copy()
    starts, stops = (np.searchsorted(lines.leaf, lines.leaf[caps], side) for side in ("left", "right"))
    for cap, start, stop in zip(caps, starts, stops, strict=True):
        near = np.arange(start, stop)
        near = near[(np.abs(lines.x0[near] - lines.x1[cap]) < CAP_GAP * font.size) & (lines.runs.lengths[near] > 1)]
        near = near[
            (lines.baseline[near] > lines.box[cap, 1]) & (lines.baseline[near] < lines.baseline[cap] + font.size)
        ]
        if len(near) and lines.size[cap] > CAP_SIZE * lines.size[near].max():
            line[cap] = near[lines.baseline[near].argmin()]
            row, following = lines.first[cap], lines.first[line[cap]]
            box[row, 1::2] = box[following, 1::2]
            for column in (baseline, size, bold):
                column[row] = column[following]
    if (line == np.arange(len(lines))).all():
        return lines
    line = line[lines.runs.index]
    order = np.lexsort((box[lines.rows, 0], line))
    return WordLines(
        replace(words, box=box, baseline=baseline, size=size, bold=bold), lines.rows[order], Runs.of(line[order])
    )


def rejoined(document: Document) -> Document:
    """The document, with one term for both parts of each word that only the reading order shows to be broken."""
    layout, words = document.layout, document.words
    spans = [sentence.words for sentence in document.abstract + document.sentences]
    if not spans:
        return document
    head, tail = np.concatenate([span[:-1] for span in spans]), np.concatenate([span[1:] for span in spans])
    apart = (words.line[head] != words.line[tail]) & ~words.continues[tail]
    head, tail = head[apart], tail[apart]
    small = words.opening[tail, Opening.LOWER] > 0.5
    hyphenated = (words.ending[head, Ending.HYPHEN] > 0.5) & small
    capitals = words.opening[tail, Opening.CAPITALS] > 0.2  # from pixels, many such words half pass for "Word"
    dropped = (words.size[head] > CAP_SIZE * words.size[tail]) & (small | capitals)
    dropped &= np.isin(head, [span[0] for span in spans])
    head, tail = head[hyphenated | dropped], tail[hyphenated | dropped]
    term, continues = words.term.copy(), words.continues.copy()
    term[head] = term[tail] = _whole_terms(layout, head, tail)
    continues[tail] = True
    return replace(document, layout=replace(layout, words=replace(words, term=term, continues=continues)))


def _whole_terms(layout: Layout, heads: Ints, tails: Ints) -> list[int]:
    """That of the same spelling elsewhere, or else a new one."""
    text, term = layout.words.text, layout.words.term
    fresh = (term.max() + 1 + np.arange(len(heads))).tolist()
    if text is None or not fresh:
        return fresh
    known = dict(zip(text, term.tolist(), strict=True))
    wholes = (
        (word_form(text[head]).core + word_form(text[tail]).core).lower()
        for head, tail in zip(heads, tails, strict=True)
    )
    return list(map(known.get, wholes, fresh))
