"""Ranks sentences for a question: by its words (BM25) and, where there are vectors, by its meaning.

One document and a whole folder are ranked alike.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.quoting.writing import has_shaped
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints
from docsum_gui.pages.text.terms import stems
from docsum_gui.search.tokens import CHARACTERS, stop_list, tokens_of

POSSESSIVE = re.compile(r"['’]s\b")
# Both the question and the text are respelled, so it does no harm that "surprise" is too.
AMERICAN = {"our": "or", "enc": "ens", "is": "iz", "ys": "yz"}
BRITISH = re.compile(
    r"(?<=\w{3})our(?=(s|ed|ing|able)?$)"
    r"|(?:(?<=lic)|(?<=def)|(?<=off))enc(?=es?$)"
    r"|(?<=\w{3}[glmnrst])[iy]s(?=(e[sd]?|ing|ations?)$)"
)
CHARACTER = re.compile(f"[{CHARACTERS}]")
PREFIXES = re.compile(
    r"^(?:ו?ש?[בכלמ]?ה?|[وف]?(?:[بك]?ال|لل))(?<=.)(?=\w{3})"
)  # "and", "in", "the" in Hebrew and Arabic
# They frame a question and name no topic: "what does it say about ...".
FRAMING = frozenset(("say", "says", "said", "tell", "mention", "mentions", "regarding", "concerning", "anything"))
MAX_WORDS = 32  # of a question; each costs a pass over the sentences
VECTOR_SCALE = 255  # a unit vector is stored in bytes at this length; no component comes near a half

SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b, at their usual values
# What each sign is worth, beside 1 for a sentence of usual length that holds every asked word.
PARAGRAPH, MEANING = 0.4, 4.0
CLOSE = 0.32  # cosine; unrelated questions seldom reach it with any sentence, and reworded ones nearly always do
MOST_WORDS = 0.6  # of the question's weight; a sentence with so much is on the topic whatever its vector says
NEAR_BEST = 0.3  # of the best score; below it a sentence is an answer only if it has all the words
CONTENDERS = 60  # the best sentences, among which repeats are looked for
REPEAT_COST = (
    (0.6, 1.0),
    (0.0, 0.5),
)  # Dice overlaps with a better sentence, and the share of the score lost


@dataclass(frozen=True)
class Question:
    text: str  # as it is shown; empty for a clicked word whose spelling is unknown
    keys: tuple[int, ...]  # of the words that are asked for
    vector: Floats | None = field(default=None, compare=False)

    @classmethod
    def typed(cls, text: str, vector: Floats | None = None) -> Self:
        """Words match by their stems, without case or accents. Stop words count only where there are no others."""
        words = _words(text)
        content = [word for word in words if word not in stop_list() and word not in FRAMING]
        content = [word for word in content if not (len(word) == 1 and CHARACTER.match(word))] or content
        vector = None if has_shaped(text) or CHARACTER.search(text) else vector  # the model knows none of these
        return cls(" ".join(text.split()), tuple(dict.fromkeys(_keys(content or words)))[:MAX_WORDS], vector)

    @classmethod
    def clicked(cls, document: Document, span: Span, text: str = "") -> Self:
        """Words of the document stand for all the words of their classes, so no spelling is needed."""
        return cls(text, tuple(dict.fromkeys(term for term in document.words.term[span].tolist() if term != NO_TERM)))


class Passages(NamedTuple):
    """The sentences of one document, prepared for questions."""

    keys: Ints  # of their words, one sentence after another
    length: Ints  # of each sentence, in keys
    paragraph: Ints
    vectors: Ints | None = None  # a row of bytes to a sentence

    @classmethod
    def spelled(cls, document: Document, texts: Sequence[str]) -> Self:
        """For typed questions. A compound has the keys of its pieces and that of the whole."""
        pieces = {word: _words(word) for word in {word for text in texts for word in text.split()}}
        pieces = {word: [*own, "".join(own)] if len(own) > 1 else own for word, own in pieces.items()}
        distinct = list(set(chain.from_iterable(pieces.values())))
        key = dict(zip(distinct, _keys(distinct), strict=True))
        return cls._of(document, [[key[piece] for word in text.split() for piece in pieces[word]] for text in texts])

    @classmethod
    def by_class(cls, document: Document) -> Self:
        """For clicked questions."""
        terms = (document.words.term[sentence.words] for sentence in document.sentences)
        return cls._of(document, [own[own != NO_TERM].tolist() for own in terms])

    @classmethod
    def _of(cls, document: Document, keys: Sequence[Sequence[int]]) -> Self:
        paragraph = np.array([sentence.paragraph for sentence in document.sentences], np.int32)
        return cls(np.fromiter(chain.from_iterable(keys), np.uint32), np.fromiter(map(len, keys), np.int32), paragraph)


class Ranked(NamedTuple):
    """The sentences that answer a question, the best first."""

    order: Ints  # their indices, counted through all the documents
    signs: dict[str, Floats]  # what each sign adds to their scores
    strength: Floats  # how well each answers, from 0 to 1; comparable between documents


def rank_passages(question: Question, documents: Sequence[Passages], standing: Floats | None = None) -> Ranked:
    """`standing` is added to the sentences' scores, and does not decide which of them are answers."""
    length = np.concatenate([np.zeros(0, np.int32), *(one.length for one in documents)])
    if not length.any():
        return Ranked(np.zeros(0, np.intp), {}, np.zeros(0))
    keys, ends = np.concatenate([one.keys for one in documents]), np.cumsum(length)
    paragraph = np.cumsum(np.concatenate([np.diff(one.paragraph, prepend=-1) != 0 for one in documents]))
    words, held, around = _word_scores(question.keys, keys, length, paragraph)
    cosine = np.concatenate([_cosines(question, one) for one in documents])
    has_vector = ~np.isnan(cosine)
    cosine = np.nan_to_num(cosine).clip(0, 1)

    trust = np.where(has_vector, np.sqrt(held), 1)  # a reworded question shares a word or two by chance
    signs = {"words": trust * words, "paragraph": trust * PARAGRAPH * around, "meaning": MEANING * cosine}
    score = signs["words"] + signs["paragraph"] + signs["meaning"]
    on_topic: Bools = np.where(has_vector, (cosine >= CLOSE) | (held >= MOST_WORDS), held > 0)
    on_topic &= (score >= NEAR_BEST * score[on_topic].max(initial=0)) | np.isclose(held, 1)
    if standing is not None:
        signs["standing"] = standing
        score = score + standing
    order = np.flatnonzero(on_topic)[np.argsort(-score[on_topic], kind="stable")]

    signs["repeats"] = np.zeros(len(score))
    best = order[:CONTENDERS]
    overlaps = _overlaps([set(keys[ends[index] - length[index] : ends[index]].tolist()) for index in best])
    signs["repeats"][best] = -score[best] * np.interp(overlaps, *REPEAT_COST)
    order = order[np.argsort(-(score + signs["repeats"])[order], kind="stable")]
    strength = np.where(has_vector, (held + MEANING * cosine) / (1 + MEANING), held)
    return Ranked(order, {name: part[order] for name, part in signs.items()}, strength[order])


def _word_scores(asked: Sequence[int], keys: Ints, length: Ints, paragraph: Ints) -> Floats:
    """Of each sentence, as shares of the question's weight: BM25, the words that it holds, and its paragraph's."""
    ends, scores, total = np.cumsum(length), np.zeros((3, len(length))), 1e-9
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / length.mean())
    for key in asked:
        sentences, count = np.unique(np.searchsorted(ends, np.flatnonzero(keys == key), "right"), return_counts=True)
        total += (rarity := np.log1p((len(length) - len(sentences) + 0.5) / (len(sentences) + 0.5)))
        scores[0, sentences] += rarity * count * (SATURATION + 1) / (count + damping[sentences])
        scores[1, sentences] += rarity
        scores[2] += rarity * np.isin(paragraph, paragraph[sentences], kind="table")
    return scores / total


def _cosines(question: Question, passages: Passages) -> Floats:
    """NaN where either has no vector."""
    if question.vector is None or passages.vectors is None:
        return np.full(len(passages.length), np.nan)
    return passages.vectors.astype(np.float32) @ (question.vector / VECTOR_SCALE)


def _overlaps(sentences: Sequence[set[int]]) -> list[float]:
    """Each sentence's greatest Dice overlap with one before it."""
    return [
        max((2 * len(own & other) / (len(own) + len(other) or 1) for other in sentences[:place]), default=0)
        for place, own in enumerate(sentences)
    ]


def _words(text: str) -> list[str]:
    """Where words are not parted, any two characters may be one. Where prefixes cling, a word also stands without."""
    words = [BRITISH.sub(lambda ending: AMERICAN[ending[0]], word) for word in tokens_of(POSSESSIVE.sub("", text))]
    if text.isascii():
        return words
    pairs = [one + other for one, other in pairwise(words) if CHARACTER.match(one) and CHARACTER.match(other)]
    return [*pairs, *(bare for word in words for bare in dict.fromkeys((word, PREFIXES.sub("", word))))]


def _keys(words: Sequence[str]) -> Iterable[int]:
    """A number for each word's stem, the same in every document."""
    return (crc32(stem.encode()) for stem in stems(words))
