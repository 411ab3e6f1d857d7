"""Fits the chance that a run of words names a subject. A part-of-speech tagger gives the labels, from the spellings."""

from collections.abc import Iterable

import numpy as np
from textblob.en import tag

from docsum_gui.core.document import Document
from docsum_gui.core.words import Floats
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.summary.curves import Curves
from docsum_gui.summary.phrases import DOUBTFUL, candidate_runs, is_idle, run_features
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.stopwords import stop_odds
from docsum_gui.training.examples import hide_spellings
from docsum_gui.training.regression import fit_curves, stacked
from workshop.fit_summarizer.on_pages import variants

STIFFNESS = 5.0
MODIFIERS = ("NN", "JJ", "VBG", "VBN")  # Penn Treebank tags of what may stand before a noun in its phrase
MISSED = 0.3  # of the rarer stop words; on worn or typed pages far more are missed than hidden spellings allow for
RARER = 0.004  # of the words


def fit_phrases(documents: Iterable[Document]) -> Curves:
    """The documents have text. Three in four are seen as from pixels."""
    features, subjects = [], []
    for index, document in enumerate(documents):
        texts = document.words.text or ()
        for prose in map(Prose.of, variants(hide_spellings(document) if index % 4 else document, index)):
            if len(prose.term) and (runs := candidate_runs(prose, odds := _worn_stop_odds(prose, index))):
                features.append(run_features(prose, odds, runs))
                rows = (prose.rows[starts[0] : starts[0] + size] for starts, size in runs)
                subjects += [is_subject([word_form(texts[row]).core for row in own]) for own in rows]
    return fit_curves(stacked(features), np.array(subjects, float), STIFFNESS)


def _worn_stop_odds(prose: Prose, seed: int) -> Floats:
    odds, dice = stop_odds(prose), np.random.default_rng(seed)
    is_rare = prose.frequency < max(RARER * len(prose.term), 5)
    missed = is_rare & (odds > DOUBTFUL) & (dice.random(len(odds)) < MISSED) & (not prose.has_text)
    return np.where(missed, dice.uniform(-4, DOUBTFUL, len(odds)), odds)


def is_subject(words: list[str]) -> bool:
    *before, last = (part for _, part in tag(" ".join(words), tokenize=False))
    is_noun_phrase = last.startswith("NN") and all(part.startswith(MODIFIERS) for part in before)
    return is_noun_phrase and not any(map(is_idle, words))
