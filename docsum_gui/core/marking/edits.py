"""Resolves the reader's stored marks to edits of a document's structure."""

from docsum_gui.core.document import Bounds, Edits
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.anchors import find_words
from docsum_gui.core.marking.marks import MarkKind, Marks


def edits_of(layout: Layout, marks: Marks) -> Edits:
    """The marks that bear on structure, by row. One whose words are no longer found is passed over."""

    def rows(kind: MarkKind, end: int = 0) -> dict[int, str]:
        found = ((find_words(layout, mark.anchor), mark.text) for mark in sorted(marks) if mark.kind is kind)
        return {int(words[end]): text for words, text in found if len(words)}

    return Edits(
        Bounds(min(rows(MarkKind.START), default=None), max(rows(MarkKind.END, -1), default=None)),
        frozenset(rows(MarkKind.PART_START)),
        frozenset(rows(MarkKind.PART_JOIN)),
        frozenset(rows(MarkKind.PART_NAME).items()),
    )
