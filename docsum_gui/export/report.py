"""Everything that was found in a document, as the line of JSON that `docsum analyze` prints."""

import json
from collections.abc import Iterable
from itertools import chain

import numpy as np

from docsum_gui.core.document import Document, Part, Span
from docsum_gui.core.quoting.gaps import find_gaps
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, NO_TERM
from docsum_gui.export import JSON_FORMAT
from docsum_gui.summary.summarize import Summary

WORD = '{"page": %d, "box": [%d%s, %d%s, %d%s, %d%s], "term": %d'
SENTENCE = '"paragraph": %d, "rank": %d, "part": %d, "part_rank": %d, '
HUNDREDTHS = np.array([f".{number:02}" for number in range(100)], object)  # formatting floats takes four times as long


def report(file: str, summary: Summary, transcript: Transcript | None = None) -> str:
    """The line of one document. It is put together from pieces of JSON, which is faster for so many words."""
    document, layout = summary.document, summary.document.layout
    words = _words(document, transcript)

    def entry(span: Span | None, fields: str = "") -> str:
        if span is None:
            return "null"
        listed = ", ".join([words[row] for row in span.tolist()])
        return f'{{{fields}"words": [{listed}]}}'

    def script(part: Part) -> str:
        blocks = document.blocks[part.blocks.start : part.blocks.stop]
        return document.words.main_script(np.concatenate([np.empty(0, int), *(block.words for block in blocks)]))

    head = {
        "format": JSON_FORMAT,
        "file": file,
        "route": layout.route,
        "warnings": [*summary.warnings, *(transcript.warnings if transcript else ())],
        "pages": [
            {"width": round(width, 2), "height": round(height, 2), "label": label}
            for (width, height), label in zip(layout.pages, document.labels, strict=True)
        ],
        "stop_terms": list(summary.ranking.stop_terms),
    }
    parts = (
        _object(
            {"page": part.page, "name": part.name, "main": part.main, "kind": ranked.genre, "script": script(part)},
            title=entry(part.title),
            authors=entry(part.authors),
            date=entry(part.date),
            abstract=_list(entry(sentence.words) for sentence in part.abstract),
        )
        for part, ranked in zip(document.parts, summary.ranking.parts, strict=True)
    )
    ranks, part_ranks = summary.ranks.tolist(), summary.part_ranks.tolist()
    owners = [number for number, part in enumerate(document.parts) for _ in part.sentences]
    sentences = (
        entry(sentence.words, SENTENCE % (sentence.paragraph, *ranked))
        for sentence, *ranked in zip(document.sentences, ranks, owners, part_ranks, strict=True)
    )
    phrases = summary.keyphrases(transcript if layout.route == "image" else None)
    return _object(
        head | ({"on_topic": len(summary.order), "relevance": round(summary.relevance, 4)} if summary.query else {}),
        title=entry(document.title),
        abstract=_list(entry(sentence.words) for sentence in document.abstract),
        headings=_list(entry(heading.words, f'"level": {heading.level}, ') for heading in document.headings),
        parts=_list(parts),
        sentences=_list(sentences),
        keyphrases=_list(entry(phrase.words, f'"count": {phrase.count}, ') for phrase in phrases),
    )


def _object(fields: dict[str, object], **encoded: str) -> str:
    return json.dumps(fields)[:-1] + "".join(f', "{name}": {value}' for name, value in encoded.items()) + "}"


def _list(encoded: Iterable[str]) -> str:
    return f"[{', '.join(encoded)}]"


def _spans(document: Document) -> list[Span]:
    """Those that are quoted as running words: sentences, abstracts, headings and titles."""
    abstracts = (sentence for part in document.parts for sentence in part.abstract)
    titles = [part.title for part in document.parts if part.title is not None]
    sentences = (sentence.words for sentence in (*document.sentences, *abstracts))
    return [*sentences, *(heading.words for heading in document.headings), *titles]


def _words(document: Document, transcript: Transcript | None) -> list[str]:
    """Each word's JSON. One format string for them all is three times as fast as a dictionary for each."""
    layout, words, rows = document.layout, document.words, np.arange(len(document.words))
    if not len(words):
        return []
    pages = layout.pages_of(rows)
    boxes = layout.page_boxes(rows).clip(0, np.tile(layout.pages, 2)[pages])
    # Stray marks are not one term, so each gets a number of its own.
    terms = np.where(words.term == NO_TERM, words.term.max() + np.cumsum(words.term == NO_TERM), words.term)
    points, hundredths = np.divmod(np.rint(100 * boxes.T).astype(int), 100)
    sides = chain.from_iterable(zip(points.tolist(), HUNDREDTHS[hundredths].tolist(), strict=True))
    columns, pattern = [pages.tolist(), *sides, terms.tolist()], WORD
    if transcript:
        texts = (
            GAP if covered else text for text, covered in zip(transcript.text, words.covered.tolist(), strict=True)
        )
        columns, pattern = [*columns, map(json.dumps, texts)], pattern + ', "text": %s'
    if transcript and layout.route == "image":
        columns, pattern = [*columns, transcript.confidence.tolist()], pattern + ', "confidence": %.3f'
    encoded = ((pattern + "}\n") * len(words) % tuple(chain.from_iterable(zip(*columns, strict=True)))).split("\n")
    gaps = np.unique(np.concatenate([rows[:0], *find_gaps(document, _spans(document))]))
    for name, flagged in (("covered", np.flatnonzero(words.covered).tolist()), ("gap_after", gaps.tolist())):
        for row in flagged:
            encoded[row] = f'{encoded[row][:-1]}, "{name}": true}}'
    return encoded
