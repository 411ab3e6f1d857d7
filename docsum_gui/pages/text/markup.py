"""A Markdown or text file becomes a Layout whose blocks are declared, and so need not be found."""

from functools import lru_cache
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from docsum_gui.core.layout import Layout, Leaf, Markup
from docsum_gui.core.words import Words
from docsum_gui.pages.formats.shaping import ems
from docsum_gui.pages.formats.typesetting import BODY, PAGE, TypesetText, set_text
from docsum_gui.pages.text.terms import spelled_columns, with_scripts
from docsum_gui.pages.text.word_forms import word_form

ASCENT, X_HEIGHT, DESCENT = 0.70, 0.45, 0.22  # ems, in Times


def read_layout(path: Path, unshaped: bool = False) -> Layout:
    typeset = set_text(path, unshaped=unshaped)
    leaves, leaf_of_line = list[Leaf](), list[int]()
    for (page, right_to_left), lines in groupby(typeset.lines, lambda line: (line.page, line.right_to_left)):
        leaf_of_line += [len(leaves) for _ in lines]
        leaves.append(Leaf(page, *PAGE, np.eye(2, 3), route="text").directed("rtl" if right_to_left else "ltr"))
    return Layout(
        "text", typeset.sizes, tuple(leaves), _words(typeset, leaf_of_line, unshaped), markup=_markup(typeset)
    )


def _words(typeset: TypesetText, leaf_of_line: list[int], unshaped: bool) -> Words:
    lines = typeset.lines
    texts = tuple(chain.from_iterable(line.words for line in lines))
    line = np.repeat(np.arange(len(lines), dtype=np.int32), [len(line.words) for line in lines])
    by_line = np.array([(line.baseline, line.style.size, line.style.bold) for line in lines], np.float32)
    baseline, em, bold = by_line.reshape(-1, 3)[line].T
    left = np.fromiter(chain.from_iterable(line.starts for line in lines), np.float32)
    right = left + np.fromiter(chain.from_iterable(line.widths for line in lines), np.float32)
    core = np.fromiter(chain.from_iterable(map(_core_shares, texts)), np.float32).reshape(-1, 2)
    continues = np.zeros(len(texts), bool)
    words = Words(
        leaf=np.array(leaf_of_line, np.int32)[line],
        line=line,
        box=np.column_stack([left, baseline - ASCENT * em, right, baseline + DESCENT * em]),
        core=left[:, None] + core * (right - left)[:, None],
        baseline=baseline,
        size=X_HEIGHT * em,
        bold=bold,
        italic=np.zeros_like(bold),
        continues=continues,
        covered=np.zeros(len(continues), bool),
        text=texts,
        **spelled_columns(texts, continues)._asdict(),
    )
    return words if unshaped else with_scripts(words, em)


@lru_cache(maxsize=1 << 17)
def _core_shares(text: str) -> tuple[float, float]:
    """Where the word's core starts and stops, in shares of its width."""
    if (core := word_form(text).core) in ("", text) or not (whole := ems(text, BODY.font)):
        return 0, 1
    before = ems(text[: text.find(core)], BODY.font)
    return before / whole, (before + ems(core, BODY.font)) / whole


def _markup(typeset: TypesetText) -> tuple[Markup, ...]:
    counts = [0] * len(typeset.blocks)
    for line in typeset.lines:
        counts[line.block] += len(line.words)
    stops = np.cumsum(counts).tolist()
    return tuple(
        Markup(stop - count, stop, block.level)
        for block, count, stop in zip(typeset.blocks, counts, stops, strict=True)
        if not block.verbatim
    )
