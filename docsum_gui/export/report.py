"""Everything that was found in a document, as the line of JSON that `docsum analyze` prints."""

import json
from itertools import chain
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docsum_gui.model.document import Document, Span
    from docsum_gui.model.layout import Layout
    from docsum_gui.summary.ranking import Ranking

FORMAT = 1
WORD = '{"page": %d, "box": [%.2f, %.2f, %.2f, %.2f], "term": %d'


def report(file: str, document: "Document", ranking: "Ranking") -> str:
    layout = document.layout
    ranks = {sentence: rank for rank, sentence in enumerate(ranking.order.tolist(), 1)}
    words = _spelled_out(layout)

    def entry(span: "Span", **fields: int) -> str:
        listed = ", ".join([words[row] for row in span.tolist()])
        return "{" + "".join(f'"{name}": {value}, ' for name, value in fields.items()) + f'"words": [{listed}]}}'

    head = {
        "format": FORMAT,
        "file": file,
        "route": layout.route,
        "warnings": [*document.warnings, *ranking.warnings],
        "pages": [{"width": round(width, 2), "height": round(height, 2)} for width, height in layout.pages],
        "stop_terms": list(ranking.stop_terms),
    }
    lists = {
        "abstract": (entry(sentence.words) for sentence in document.abstract),
        "headings": (entry(heading.words, level=heading.level) for heading in document.headings),
        "sentences": (
            entry(sentence.words, paragraph=sentence.paragraph, rank=ranks[index])
            for index, sentence in enumerate(document.sentences)
        ),
        "keyphrases": (entry(phrase.words, count=phrase.count) for phrase in ranking.keyphrases),
    }
    title = "null" if document.title is None else entry(document.title)
    rest = "".join(f', "{name}": [{", ".join(entries)}]' for name, entries in lists.items())
    return f'{json.dumps(head)[:-1]}, "title": {title}{rest}}}'


def failure_report(file: str, message: str) -> str:
    return json.dumps({"format": FORMAT, "file": file, "error": message})


def _spelled_out(layout: "Layout") -> list[str]:
    """Each word's JSON. One format string for them all is three times as fast as a dictionary for each."""
    import numpy as np

    from docsum_gui.model.words import NO_TERM

    words, rows = layout.words, np.arange(len(layout.words))
    if not len(words):
        return []
    pages = layout.pages_of(rows)
    boxes = layout.page_boxes(rows).clip(0, np.tile(layout.pages, 2)[pages])
    # Stray marks are not one term, so each gets a number of its own.
    terms = np.where(words.term == NO_TERM, words.term.max() + np.cumsum(words.term == NO_TERM), words.term)
    columns, pattern = [pages.tolist(), *boxes.T.tolist(), terms.tolist()], WORD + "}\n"
    if words.text is not None:
        columns, pattern = [*columns, map(json.dumps, words.text)], WORD + ', "text": %s}\n'
    return (pattern * len(words) % tuple(chain.from_iterable(zip(*columns, strict=True)))).split("\n")
