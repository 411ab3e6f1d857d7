"""Fits the ranking of word classes as stop words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.summary.curves import Curves
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.stopwords import is_listed, usage_features
from docsum_gui.training.regression import fit_curves, stacked
from workshop.fit_summarizer.labelled import LabelledDocument

STIFFNESS = 2.0
EXCERPTS = (12, 40)  # sentences: a note and a page


def fit_stop_words(documents: Sequence[LabelledDocument]) -> Curves:
    """A class counts for as many words as it has."""
    features, shares, counts = [], [], []
    for index, labelled in enumerate(documents):
        listed = np.array([is_listed(text) for text in labelled.texts])
        for prose in map(Prose.of, _variants(labelled.document, index)):
            features.append(usage_features(prose))
            shares.append(prose.by_term(listed[prose.rows] & (prose.rows == prose.tails)))
            counts.append(prose.frequency)
    return fit_curves(stacked(features), np.concatenate(shares), STIFFNESS, np.concatenate(counts).astype(float))


def _variants(document: Document, index: int) -> Iterator[Document]:
    """The whole and an excerpt; one time in three without cues, as a text in another language has none."""
    if index % 3 == 0:
        words = replace(document.words, cue=np.zeros_like(document.words.cue))
        document = replace(document, layout=replace(document.layout, words=words))
    yield document
    yield replace(document, sentences=document.sentences[: EXCERPTS[index % len(EXCERPTS)]])
