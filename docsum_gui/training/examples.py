"""An analyzed document and its label become an example: features, and what should have been picked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui.jobs.analysis import Analysis
from docsum_gui.model.anchors import find_sentences
from docsum_gui.model.document import Document
from docsum_gui.model.errors import TrainingError
from docsum_gui.model.layout import Route
from docsum_gui.model.words import Bools, Floats
from docsum_gui.pages.plain import read_text
from docsum_gui.pages.source import Source
from docsum_gui.sheet import tesseract
from docsum_gui.structure.build import build_document
from docsum_gui.summary.models import KINDS
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.scoring import Evidence, gather_evidence
from docsum_gui.summary.stopwords import find_stop_terms
from docsum_gui.text.terms import mended
from docsum_gui.training.alignment import Match, MatchKind, align, content_of, content_stem, summary_sentences
from docsum_gui.training.hiding import hide_spellings
from docsum_gui.training.labels import read_labels
from docsum_gui.training.pairs import Pair

OCR_BATCH = 200  # sentences whose pictures are held at once


@dataclass(frozen=True)
class RouteView:
    """A document as one route sees it."""

    evidence: dict[str, Evidence]  # by kind
    summary_terms: Bools  # which of the sections evidence's terms the summary uses


@dataclass(frozen=True)
class Example:
    group: str
    matches: tuple[Match, ...]  # one to a sentence of the human summary
    overlap: Floats  # of each of the document's sentences with the most like in the summary
    views: dict[Route, RouteView]  # a scan has one view, under both names

    @property
    def is_scan(self) -> bool:
        return self.views["text"] is self.views["image"]

    @cached_property
    def direct(self) -> list[int]:
        """The sentences that the papers' measure wants picked."""
        return sorted({match.sentences[0] for match in self.matches if match.kind is MatchKind.DIRECT})

    @cached_property
    def picked(self) -> Bools:
        """Whether each sentence is a direct match or part of a join."""
        return np.isin(np.arange(len(self.overlap)), [index for match in self.matches for index in match.sentences])


def make_example(pair: Pair, analysis: Analysis) -> Example | Analysis:
    """A scan with a typed summary is handed back, for `example_by_ocr`: that takes far longer than a step may."""
    if pair.is_marked:
        return _from_marks(pair, analysis)
    document = _with_body(analysis.document, pair)
    if document.layout.route == "image":
        if not tesseract.is_installed():
            raise TrainingError(
                "a scan can be aligned with a typed summary only through Tesseract, which is not installed. "
                "Install it, or mark the sentences in the window and save the training pair"
            )
        return analysis
    return aligned_example(pair, document, document.words.text or ())


def aligned_example(pair: Pair, document: Document, texts: Sequence[str]) -> Example:
    """Align the pair's summary with a document whose words have those texts."""
    summary = _summary(pair)
    stems = [content_stem(word) for word in mended(texts, document.words.continues)]
    contents = [frozenset(stems[row] for row in s.words.tolist() if stems[row]) for s in document.sentences]
    used = frozenset().union(*summary)
    return _example(pair.group, document, *align(summary, contents), np.array([stem in used for stem in stems]))


def example_by_ocr(pair: Pair, analysis: Analysis) -> Example:
    """Tesseract's text serves only to align. The features are those of the pixels."""
    summary, document = _summary(pair), analysis.document
    return _example(pair.group, document, *align(summary, list(map(content_of, _read(analysis.source, document)))))


def _example(
    group: str, document: Document, matches: tuple[Match, ...], overlap: Floats, in_summary: Bools | None = None
) -> Example:
    """`in_summary` tells of each word whether the summary uses it. By default, the matched sentences' terms count."""
    if in_summary is None:
        rows = [row for match in matches for index in match.sentences for row in document.sentences[index].words]
        in_summary = np.isin(document.words.term, document.words.term[rows])
    own = _view(document, in_summary)
    seen = own if document.layout.route == "image" else _view(hide_spellings(document), in_summary)
    return Example(group, matches, overlap, {"text": own, "image": seen})


def _from_marks(pair: Pair, analysis: Analysis) -> Example:
    labels = read_labels(pair.label)
    document = _with_body(build_document(analysis.layout, labels.structure), pair)
    found = [tuple(find_sentences(document, anchor)) for anchor in (*labels.pinned, *labels.left)]
    if not any(found):
        raise TrainingError(f"no mark of {pair.label.name} lies on a sentence: it may belong to another document")
    matches = tuple(
        Match((MatchKind.UNMATCHABLE, MatchKind.DIRECT, MatchKind.JOIN)[min(len(one), 2)], one) for one in found
    )
    overlap = np.isin(np.arange(len(document.sentences)), sum(found, ())).astype(float)
    return _example(pair.group, document, matches, overlap)


def _with_body(document: Document, pair: Pair) -> Document:
    if not document.sentences:
        raise TrainingError(f"{pair.document.name} has no running text")
    return document


def _summary(pair: Pair) -> list[frozenset[str]]:
    if not (summary := summary_sentences(read_text(pair.label))):
        raise TrainingError(f"{pair.label.name} holds no sentence")
    return summary


def _read(source: Source, document: Document) -> list[str]:
    from docsum_gui.sheet.content import sentence_passage
    from docsum_gui.sheet.cutting import cut
    from docsum_gui.sheet.options import Options

    passages = [sentence_passage(document, index) for index in range(len(document.sentences))]
    texts = []
    for start in range(0, len(passages), OCR_BATCH):
        batch = passages[start : start + OCR_BATCH]
        clippings = cut(source, document.layout, batch, Options(read_text=True))
        texts += [clippings[passage].texts[0] for passage in batch]
    return texts


def _view(document: Document, in_summary: Bools) -> RouteView:
    prose = Prose.of(document)
    stop = find_stop_terms(prose)
    evidence = {kind: gather_evidence(prose, stop, kind) for kind in KINDS}
    mentions = evidence["sections"].mentions
    assert mentions is not None
    return RouteView(evidence, prose.by_term(in_summary[prose.rows])[mentions.terms] > 0.5)
