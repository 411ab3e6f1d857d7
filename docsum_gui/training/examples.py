"""Labelled pairs become examples: the features of each document, and what should have been picked from it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cached_property, partial
from threading import Event
from typing import NamedTuple, cast
from zlib import crc32

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Document
from docsum_gui.core.errors import TrainingError
from docsum_gui.core.genre import Genre
from docsum_gui.core.layout import Route
from docsum_gui.core.marking.anchors import Anchor, find_sentences
from docsum_gui.core.marking.annotations import genres_of
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.batch import Batch
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.formats.names import TEXT_SUFFIXES
from docsum_gui.pages.formats.plain import read_text
from docsum_gui.pages.source import Source
from docsum_gui.pages.text.terms import mended
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.structure.build import build_document
from docsum_gui.summary.models import KINDS
from docsum_gui.summary.prose import Prose, flattened
from docsum_gui.summary.scoring import Evidence, SectionsEvidence, gather_evidence
from docsum_gui.summary.stopwords import stop_odds
from docsum_gui.training.alignment import (
    Match,
    MatchKind,
    align,
    content_of,
    content_stem,
    roles_in_abstract,
    summary_sentences,
)
from docsum_gui.training.labels import read_labels
from docsum_gui.training.pairs import Pair, PairListing, Problem
from docsum_gui.training.rouge import Tokens

PRIORITY = 1000  # on the workers; whatever a reader is waiting for goes first
LEFT_WEIGHT = 0.2  # of a pin, for a pick that the reader let stand: it may never have been read

# Shares of words. Each is a little worse than what vision achieves on simulated scans of journal pages.
STRAYS = 0.03  # fall out of their class
TITLE_STRAYS, HEADING_STRAYS = 0.5, 0.7  # likewise, being in another font
MISSED_CUES = 0.03
FALSE_CUES = 0.005


@dataclass(frozen=True)
class RouteView:
    """A document as one route sees it."""

    evidence: dict[str, Evidence]  # by kind
    summary_terms: Bools  # which of the sections evidence's terms the summary uses
    summary_pairs: Bools  # and which of its pairs

    @property
    def sections(self) -> SectionsEvidence:
        return cast(SectionsEvidence, self.evidence["sections"])


@dataclass(frozen=True)
class Example:
    """A document, or a part of one, with its label."""

    group: str
    fingerprint: str  # the same whenever the same part of the same file is read
    matches: tuple[Match, ...]  # one to a sentence of the human summary
    overlap: Floats  # of each of the document's sentences with the most like in the summary
    tokens: Tokens
    views: dict[Route, RouteView]  # a scan has one view, under both names
    is_marked: bool = False  # by a reader, and not matched with a written summary
    left: tuple[int, ...] = ()  # matched sentences that the reader did not choose, but only let stand
    rejected: tuple[int, ...] = ()
    roles: Ints | None = None  # of the sentence of the written summary that is most like each

    @property
    def route(self) -> Route:
        """That by which it was read."""
        return "image" if self.views["text"] is self.views["image"] else "text"

    @cached_property
    def direct(self) -> list[int]:
        """The sentences that the papers' measure wants picked."""
        return sorted({match.sentences[0] for match in self.matches if match.kind is MatchKind.DIRECT})

    @cached_property
    def picked(self) -> Bools:
        """Whether each sentence is a direct match or part of a join."""
        return np.isin(np.arange(len(self.overlap)), [index for match in self.matches for index in match.sentences])

    @cached_property
    def weight(self) -> Floats:
        """How much each sentence counts, if it is a match."""
        return np.where(np.isin(np.arange(len(self.overlap)), self.left), LEFT_WEIGHT, 1)


class Dataset(NamedTuple):
    examples: tuple[Example, ...]
    problems: tuple[Problem, ...] = ()  # the listing's included


def read_dataset(
    listing: PairListing,
    pool: Pool,
    progress: Callable[[int, int], object] = lambda done, total: None,
    cancel: Event | None = None,
) -> Dataset:
    """Read the pairs on the workers. One that fails becomes a problem, and the rest go on."""

    def begin(pair: Pair) -> Future[list[Example]]:
        is_text = pair.document.suffix.lower() in TEXT_SUFFIXES  # as quick to read again as to recall
        request = Request(Source((pair.document,)), cache=not is_text, text=not pair.is_marked)
        return start(pool, request, partial(make_examples, pair), priority=PRIORITY)

    examples, problems = [], list(listing.problems)
    batch = Batch(pool.jobs, lambda done: progress(int(done), len(listing.pairs)), cancel)
    for pair, outcome in batch.outcomes(listing.pairs, begin):
        if isinstance(outcome, Exception):
            problems.append(Problem(pair.document, str(outcome)))
        else:
            examples += outcome
    return Dataset(tuple(examples), tuple(problems))


def make_examples(pair: Pair, analysis: Analysis) -> list[Example]:
    """Runs on a worker. A typed summary needs the analysis to have a transcript, which serves only to align."""
    if pair.is_marked:
        return _from_labels(pair, analysis)
    document, transcript = _with_body(analysis.document, pair), analysis.transcript
    if transcript is None or not any(transcript.text):
        raise TrainingError("its words cannot be spelled: mark the sentences in the window and save the training pair")
    return [aligned_example(pair, document, transcript.text)]


def aligned_example(pair: Pair, document: Document, texts: Sequence[str]) -> Example:
    """Align the pair's summary with a document whose words have those texts."""
    written = read_text(pair.label)
    if not (told := summary_sentences(written)):
        raise TrainingError(f"{pair.label.name} holds no sentence")
    prose, wholes = Prose.of(document), mended(texts, document.words.continues)
    summary = list(map(content_of, told))
    stems, used = list(map(content_stem, wholes)), frozenset().union(*summary)
    contents = [frozenset(stems[row] for row in s.words.tolist() if stems[row]) for s in document.sentences]
    body, wanted = [wholes[row] for row in prose.rows.tolist()], [word for word in written.split() if _token(word)]
    tokens = Tokens.of(list(map(_token, body)), prose.length, list(map(_token, wanted)))
    in_summary = np.array([stems[row] in used for row in prose.rows.tolist()])
    matches, overlaps = align(summary, contents)
    views, roles = _views(prose, in_summary, tokens), roles_in_abstract(told)[overlaps.argmax(axis=0)]
    return Example(pair.group, _fingerprint(document), matches, overlaps.max(axis=0), tokens, views, roles=roles)


def marked_example(
    document: Document,
    pinned: Sequence[tuple[int, ...]],
    rejected: Collection[int] = (),
    left: Sequence[tuple[int, ...]] = (),
    group: str = "",
    genre: Genre | None = None,
) -> Example:
    """Each pin, and each pick that was left, is the sentences that it now lies on: several if it has been split."""
    kinds = MatchKind.UNMATCHABLE, MatchKind.DIRECT, MatchKind.JOIN
    matches = tuple(Match(kinds[min(len(found), 2)], found) for found in (*pinned, *left))
    prose = Prose.of(document)
    picked = np.isin(np.arange(prose.sentence_count), [index for match in matches for index in match.sentences])
    summary = prose.term[picked[prose.sentence]]
    tokens = Tokens.of(prose.term.tolist(), prose.length, summary.tolist())
    views = _views(prose, np.isin(prose.term, summary), tokens, genre)
    example = Example(group, _fingerprint(document), matches, picked.astype(float), tokens, views, is_marked=True)
    return replace(example, left=sum(left, ()), rejected=tuple(rejected))


def _from_labels(pair: Pair, analysis: Analysis) -> list[Example]:
    """An example for each part in which the reader pinned or rejected, or else for each that has a pick."""
    labels = read_labels(pair.label)
    document = _with_body(build_document(analysis.layout, labels.structure), pair)

    def by_part(anchors: Sequence[Anchor]) -> dict[int, list[tuple[int, ...]]]:
        parts = defaultdict(list)
        for found in filter(None, (find_sentences(document, anchor) for anchor in anchors)):
            own = document.parts[part := document.part_of_sentence(found[0])].sentences
            parts[part].append(tuple(index - own.start for index in found if index in own))
        return parts

    pinned, rejected, left = map(by_part, (labels.pinned, labels.rejected, labels.left))
    if not (parts := {*pinned, *(rejected.keys() & left.keys())} or set(left)):
        raise TrainingError(f"no mark of {pair.label.name} lies on a sentence: it may belong to another document")
    genres = genres_of(document, labels.structure)
    return [
        marked_example(document.part(k), pinned[k], sum(rejected[k], ()), left[k], pair.group, genres.get(k))
        for k in sorted(parts)
    ]


def _with_body(document: Document, pair: Pair) -> Document:
    if not len(Prose.of(document).term):
        raise TrainingError(f"{pair.document.name} has no running text")
    return document


def _fingerprint(document: Document) -> str:
    """From the number of words in each line and the part's first page, so that it gives nothing of the text away."""
    shape = (document.parts[0].page, np.bincount(document.words.line).tolist())
    return f"{crc32(repr(shape).encode()):08x}"


def _token(word: str) -> str:
    return word_form(word).core.lower()


def _views(prose: Prose, in_summary: Bools, tokens: Tokens, genre: Genre | None = None) -> dict[Route, RouteView]:
    """The document as each route sees it. `in_summary` tells of each of its words whether the summary uses it."""

    def view(prose: Prose) -> RouteView:
        stop = stop_odds(prose) > 0
        evidence = {kind: gather_evidence(prose, stop, kind, genre) for kind in KINDS}
        sections = cast(SectionsEvidence, evidence["sections"])
        terms = prose.by_term(in_summary)[sections.mentions.terms] > 0.5
        return RouteView(evidence, terms, tokens.in_summary[sections.pairs.first])

    own = view(prose)
    return {"text": own, "image": view(Prose.of(hide_spellings(prose.document))) if prose.has_text else own}


def hide_spellings(document: Document) -> Document:
    """A text document as vision would see it: with no text, terms that are unstemmed and parted by case, and faults.

    The faults in its terms and cues are random, but the same for the same document.
    """
    words = document.words
    if document.layout.route == "image":
        return document
    count = len(words)
    strays = np.full(count, STRAYS)
    strays[flattened([heading.words for heading in document.headings])[0]] = HEADING_STRAYS
    if document.title is not None:
        strays[document.title] = TITLE_STRAYS
    looks: dict[str, int] = {}
    wholes = mended(words.text or (), words.continues)
    look = np.array([looks.setdefault(word_form(text).core, len(looks)) for text in wholes], np.intp)

    stray, missed, false, other = np.random.default_rng(len(document.sentences)).random((count, 4)).T
    classes = np.where(stray < strays, len(looks) + np.arange(count), look)
    term = np.where(words.term == NO_TERM, NO_TERM, np.unique(classes, return_inverse=True)[1])
    cue = np.where(missed < MISSED_CUES, Cue.NONE, words.cue)
    by_name = np.array(sorted(Cue, key=lambda cue: cue.name))
    cue = np.where(false < FALSE_CUES, by_name[(other * len(Cue)).astype(int)], cue)
    heads = np.arange(count) - words.continues
    hidden = replace(words, term=term[heads], cue=cue[heads], text=None)
    return replace(document, layout=replace(document.layout, route="image", words=hidden))
