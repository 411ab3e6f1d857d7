"""The little of a layout that cutting some passages needs, so that a worker is not sent a whole book."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.quoting.quotation import Rows
from docsum_gui.core.words import Ints
from docsum_gui.sheet.passages import Passage

SAMPLE = 5000  # words, spread over the document, that tell its usual size well enough


@dataclass(frozen=True)
class Excerpt:
    layout: Layout  # with only the words that are needed
    rows: Ints  # the number that each of its words has in the whole
    usual_size: float  # the x-height of the whole's body text

    @classmethod
    def of(cls, layout: Layout, passages: Sequence[Passage]) -> Self:
        """The passages' words and the bars near them. A text layer is checked against other lines of its pages too."""
        words = layout.words
        rows = np.unique(np.array([row for passage in passages for span in passage.spans for row in span], int))
        pictured = [figure.leaf for passage in passages for figure in passage.figures]
        leaves = np.unique(words.leaf[rows])
        ends = np.searchsorted(words.leaf, [leaves, leaves + 1]).T.tolist()
        around = np.concatenate([rows[:0], *(np.arange(start, stop) for start, stop in ends)])
        from_layer = np.array([leaf.route == "text" for leaf in layout.leaves], bool)[words.leaf[around]]
        rows = np.union1d(rows, around[words.covered[around] | from_layer])
        needed = {*leaves.tolist(), *pictured}
        kept = tuple(leaf if n in needed else layout.leaves[0] for n, leaf in enumerate(layout.leaves))  # sent but once
        return cls(Layout(layout.route, layout.pages, kept, words.take(rows)), rows, _usual_size(layout))

    @classmethod
    def whole(cls, layout: Layout) -> Self:
        """For cutting in the process that has the layout."""
        return cls(layout, np.arange(len(layout.words)), _usual_size(layout))

    def own_rows(self, span: Rows) -> Ints:
        return np.searchsorted(self.rows, span)


def _usual_size(layout: Layout) -> float:
    sizes = layout.words.size[:: len(layout.words) // SAMPLE + 1]
    return float(np.median(sizes)) if len(sizes) else 1
