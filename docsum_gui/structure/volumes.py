"""A volume of articles in different fonts has no one body font, so each part is read by itself."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from docsum_gui.model.document import Bounds, Document, Role
from docsum_gui.model.layout import Layout
from docsum_gui.model.words import Floats, Opening, Words
from docsum_gui.structure.lines import WordLines
from docsum_gui.structure.runs import Runs, mode

FEWEST_LEAVES = 16  # of running text; an article may have nearly as many in small print as in its body font
OTHER_FONT = 0.07  # log of the ratio of x-heights, or of pitches


def part_starts(words: Words) -> list[int]:
    """The first row of each run of leaves in one font. There is just one, unless no font sets most of the leaves."""
    if words.leaf[-1] - words.leaf[0] < FEWEST_LEAVES:
        return [0]
    lines = WordLines(words, np.arange(len(words)), Runs.of(words.line))
    leaves, pitch = Runs.of(lines.leaf), lines.space_below.clip(1, 1000)
    each = leaves.split(np.arange(len(lines)))
    fonts = np.log([[mode(column[own], lines.prose[own], 0.06) for column in (lines.size, pitch)] for own in each])
    # Leaves of tables or references have other fonts in any article.
    running = (lines.runs.lengths > 5) & (lines.mean(words.opening[:, Opening.LOWER]) > 0.7)
    text = np.flatnonzero((leaves.mean(running, lines.runs.lengths) > 0.55) & (leaves.lengths > 10))
    sample = fonts[text[:: 1 + len(text) // 50], None]
    if len(text) < FEWEST_LEAVES or (_apart(sample, fonts[text]) < OTHER_FONT).mean(axis=1).max() > 0.5:
        return [0]
    starts = [0]
    for old, new in pairwise(text):
        if _apart(fonts[old], fonts[new]) > OTHER_FONT:
            between = fonts[old : new + 1]
            starts.append(int(old + (_apart(between, fonts[new]) < OTHER_FONT).argmax()))
    return lines.first[leaves.first[starts]].tolist()


def _apart(fonts: Floats, others: Floats) -> Floats:
    return np.abs(fonts - others).max(axis=-1)


def bound_together(
    layout: Layout, starts: list[int], bounds: Bounds, read: Callable[[Layout, Bounds], Document]
) -> Document:
    """The parts' documents as one. Its title and abstract are those of the first part within the bounds."""
    if len(starts) == 1:
        return read(layout, bounds)
    first, last = bounds.first or 0, len(layout.words) if bounds.last is None else bounds.last
    whole, begun = Document(layout, (), None, (), (), ()), False
    for start, stop in pairwise([*starts, len(layout.words)]):
        own = Bounds(
            *(row - start if row is not None and start <= row < stop else None for row in (bounds.first, bounds.last))
        )
        part = read(_part(layout, start, stop), own)
        if stop <= first or start > last:
            whole = replace(
                whole, blocks=whole.blocks + tuple(replace(block, role=Role.ASIDE) for block in part.blocks)
            )
            continue
        if not begun:
            abstract = tuple(replace(sentence, words=sentence.words + start) for sentence in part.abstract)
            whole, begun = (
                replace(whole, title=None if part.title is None else part.title + start, abstract=abstract),
                True,
            )
        whole = _extended(whole, part, start)
    return whole


def _part(layout: Layout, start: int, stop: int) -> Layout:
    words = layout.words.take(np.arange(start, stop))
    first, last = words.leaf[[0, -1]].tolist()
    return replace(layout, words=words, graphics=tuple(g for g in layout.graphics if first <= g.leaf <= last))


def _extended(whole: Document, part: Document, start: int) -> Document:
    paragraphs, headings = whole.sentences[-1].paragraph + 1 if whole.sentences else 0, len(whole.headings)
    sentences = (
        replace(s, words=s.words + start, paragraph=s.paragraph + paragraphs, heading=s.heading + headings)
        for s in part.sentences
    )
    return replace(
        whole,
        blocks=whole.blocks + part.blocks,
        headings=whole.headings + tuple(replace(heading, words=heading.words + start) for heading in part.headings),
        sentences=whole.sentences + tuple(sentences),
        figures=whole.figures + tuple(replace(figure, caption=figure.caption + start) for figure in part.figures),
    )
