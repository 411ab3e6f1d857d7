"""The steps that answer a typed question, of one document or of a folder. They run on workers."""

import logging
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.errors import StoreError
from docsum_gui.core.metadata import cited_pages
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Ints
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.search.passages import VECTOR_SCALE, Passages, Question, rank_passages
from docsum_gui.store import passages as index
from docsum_gui.store.meaning import embed, has_model
from docsum_gui.store.passages import Block, IndexedSentence, blocks_of
from docsum_gui.summary.answer import Answer
from docsum_gui.summary.summarize import Summary

LISTED = 30  # passages in a folder's answer: a few screens, and a digest of a few pages

log = logging.getLogger(__name__)


class FolderAnswer(NamedTuple):
    passages: list[tuple[str, IndexedSentence]]  # with the hashes of their documents, the best first
    by_meaning: int  # documents that were searched by meaning too


def may_keep(analysis: Analysis | None) -> bool:
    """Whether a document's vectors may be stored: not with the cache off, nor what a password guards."""
    return bool(analysis and analysis.content_hash and analysis.source.password is None)


def ask(summary: Summary, text: str, transcript: Transcript | None, keep: bool) -> Summary:
    """The summary turned to a question, if one is given. With the model, this first makes the vectors that it lacks."""
    if not (text.strip() and transcript):
        return summary
    texts = _texts(summary.document, transcript)
    known = _known_vectors(texts, keep, {})
    vectors = [make_vectors(block, keep) if own is None else own for block, own in known]
    return summary.about(_answer(summary, text, texts, vectors))


def ask_at_once(
    summary: Summary, text: str, transcript: Transcript, keep: bool, made: Mapping[Block, Ints]
) -> tuple[Answer, list[Block]]:
    """The answer, and the blocks whose vectors are neither kept nor `made`. If there are any, it is by words alone."""
    texts = _texts(summary.document, transcript)
    known = _known_vectors(texts, keep, made)
    lacking = [block for block, own in known if own is None]
    return _answer(summary, text, texts, [own for _, own in known if own is not None and not lacking]), lacking


def make_vectors(block: Block, keep: bool) -> Ints:
    vectors = _in_bytes(block)
    if keep:
        try:
            index.keep_vectors(block, vectors)
        except StoreError as error:
            log.warning("The vectors are not kept: %s", error)
    return vectors


def index_passages(content_hash: str, document: Document, transcript: Transcript) -> None:
    texts = _texts(document, transcript)
    sentences = [
        IndexedSentence(text, int(sentence.words[0]), cited_pages(document, sentence.words))
        for text, sentence in zip(texts, document.sentences, strict=True)
    ]
    index.add_passages(content_hash, Passages.spelled(document, texts), sentences)


def index_more_vectors(content_hash: str) -> bool:
    """Make the next block of an indexed document's vectors. False if it had them all."""
    if block := index.block_without_vectors(content_hash):
        index.keep_vectors(block, _in_bytes(block))
    return bool(block)


def ask_folder(text: str, hashes: Collection[str]) -> FolderAnswer:
    question = Question.typed(text, embed([text])[0] if has_model() else None)
    documents = index.indexed_passages(hashes, with_vectors=question.vector is not None)
    best = rank_passages(question, list(documents.values())).order[:LISTED]
    names, starts = list(documents), np.cumsum([0, *(len(one.length) for one in documents.values())])
    owners = np.searchsorted(starts, best, "right") - 1
    places = [(names[owner], int(number - starts[owner])) for owner, number in zip(owners, best, strict=True)]
    passages = [(name, one) for (name, _), one in zip(places, index.indexed_sentences(places), strict=True)]
    return FolderAnswer(passages, sum(one.vectors is not None for one in documents.values()))


def _texts(document: Document, transcript: Transcript) -> list[str]:
    return [quote(document, sentence.words, transcript) for sentence in document.sentences]


def _in_bytes(block: Block) -> Ints:
    return np.rint(embed(block) * VECTOR_SCALE).clip(-127, 127).astype(np.int8)


def _known_vectors(texts: Sequence[str], keep: bool, made: Mapping[Block, Ints]) -> list[tuple[Block, Ints | None]]:
    """Each block with its vectors, if they are at hand. Without the model there are no blocks."""
    blocks = blocks_of(texts) if has_model() else []
    kept: list[Ints | None] = [None] * len(blocks)
    if keep and blocks:
        try:
            kept = index.kept_vectors(blocks)
        except StoreError as error:
            log.warning("The kept vectors cannot be read: %s", error)
    return [(block, made.get(block, own)) for block, own in zip(blocks, kept, strict=True)]


def _answer(summary: Summary, text: str, texts: Sequence[str], vectors: Sequence[Ints]) -> Answer:
    question = Question.typed(text, embed([text])[0] if vectors else None)
    passages = Passages.spelled(summary.document, texts)._replace(vectors=np.concatenate(vectors) if vectors else None)
    return Answer.of(question, passages, summary.ranking)
