"""Some of a layout's words as a layout of their own, and the way back to the whole."""

from dataclasses import dataclass, replace

import numpy as np

from docsum_gui.core.document import Bounds, Document, Sentence, Span
from docsum_gui.core.layout import Graphic, Layout, Markup
from docsum_gui.core.words import NO_TERM, Ints
from docsum_gui.structure.layout.stand_ins import with_stand_ins


@dataclass(frozen=True)
class PartLayout:
    """Leaves, rows and terms count from 0 again, so that a part is read as it would be alone, and at its own cost."""

    whole: Layout
    layout: Layout
    rows: Ints  # of the whole, for each of its own; in order, and a covered row repeats
    first_leaf: int

    @classmethod
    def of(cls, whole: Layout, rows: Ints) -> "PartLayout":
        """`rows` are in ascending order, and there is at least one."""
        if len(rows) == len(whole.words) and not whole.words.covered.any():
            return cls(whole, whole, rows, 0)
        words = whole.words.take(rows)
        first, last = words.leaf[[0, -1]].tolist()
        term = np.unique(np.append(words.term, NO_TERM), return_inverse=True)[1][:-1] + NO_TERM
        words = replace(words, leaf=words.leaf - first, line=words.line - words.line.min(), term=term)
        if whole.markup is None and words.covered.any():
            words, sources = with_stand_ins(words)
            rows = rows[sources]
        markup = whole.markup and tuple(
            Markup(max(block.start - rows[0], 0), min(block.stop - rows[0], len(rows)), block.level)
            for block in whole.markup
            if block.start <= rows[-1] and block.stop > rows[0]
        )
        spelled = whole.display_text
        layout = replace(
            whole,
            leaves=whole.leaves[first : last + 1],
            words=words,
            graphics=tuple(Graphic(g.leaf - first, g.box) for g in whole.graphics if first <= g.leaf <= last),
            markup=markup,
            display_text={own: spelled[row] for own, row in enumerate(rows.tolist()) if row in spelled},
        )
        return cls(whole, layout, rows, first)

    def own_bounds(self, bounds: Bounds) -> Bounds:
        """Those of the bounds that lie in the excerpt, by its own rows."""
        first, last = (np.flatnonzero(self.rows == row).tolist() for row in (bounds.first, bounds.last))
        return Bounds(min(first, default=None), max(last, default=None))

    def restored(self, document: Document) -> Document:
        """A document of the excerpt, by the rows and leaves of the whole."""
        if self.layout is self.whole:
            return document
        title, authors, date, source = (
            None if span is None else self._span(span)
            for span in (document.title, document.authors, document.date, document.source)
        )
        return Document(
            layout=self.whole,
            blocks=tuple(
                block._replace(leaf=block.leaf + self.first_leaf, words=self._span(block.words))
                for block in document.blocks
            ),
            title=title,
            name=document.name,
            authors=authors,
            date=date,
            source=source,
            title_in_doubt=document.title_in_doubt,
            abstract=tuple(map(self._sentence, document.abstract)),
            headings=tuple(replace(heading, words=self._span(heading.words)) for heading in document.headings),
            sentences=tuple(map(self._sentence, document.sentences)),
            figures=tuple(
                replace(figure, leaf=figure.leaf + self.first_leaf, caption=self._span(figure.caption))
                for figure in document.figures
            ),
        )

    def _sentence(self, sentence: Sentence) -> Sentence:
        return Sentence(self._span(sentence.words), sentence.paragraph, sentence.heading)

    def _span(self, span: Span) -> Span:
        rows = self.rows[span]
        return rows[np.sort(np.unique(rows, return_index=True)[1])] if self.layout.words.covered[span].any() else rows
