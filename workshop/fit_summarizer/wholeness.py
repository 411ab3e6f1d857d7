"""Fits the chance that a sentence which docsum found is one whole sentence of the body."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.summary.curves import Curves
from docsum_gui.summary.features.flaws import fault_features
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.stopwords import find_stop_terms
from docsum_gui.training.regression import fit_curves, stacked
from workshop.fit_summarizer.labelled import LabelledDocument

STIFFNESS = 3.0
MISCUT = 0.01  # of the sentences are joined to the one before, and as many are split
SAME_SENTENCE = 0.85  # Jaccard overlap of words


def fit_wholeness(documents: Sequence[LabelledDocument]) -> Curves:
    documents = [*documents, *(miscut(labelled, seed) for seed, labelled in enumerate(documents))]
    proses = [Prose.of(labelled.document) for labelled in documents]
    features = stacked([fault_features(prose, find_stop_terms(prose)) for prose in proses])
    whole = np.concatenate([true_wholeness(labelled) for labelled in documents])
    known = ~np.isnan(whole)
    return fit_curves({name: values[known] for name, values in features.items()}, whole[known], STIFFNESS)


def miscut(labelled: LabelledDocument, seed: int) -> LabelledDocument:
    """With sentences cut short and run together, as on poor old pages. Simulated scans give too few such faults."""
    dice, sentences = Random(seed), list(labelled.document.sentences[:1])
    for sentence in labelled.document.sentences[1:]:
        throw, words = dice.random(), sentence.words
        if throw < MISCUT:
            sentences[-1] = replace(sentences[-1], words=np.concatenate([sentences[-1].words, words]))
        elif throw < 2 * MISCUT and len(words) > 1:
            sentences += [replace(sentence, words=part) for part in np.split(words, [dice.randrange(1, len(words))])]
        else:
            sentences.append(sentence)
    return replace(labelled, document=replace(labelled.document, sentences=tuple(sentences)))


def true_wholeness(labelled: LabelledDocument) -> Floats:
    """1 or 0 for each sentence, and NaN where the truth is unsure of the sentence that it fails to match."""
    truth = labelled.truth
    spelled = {index for index, word in enumerate(truth["words"]) if any(map(str.isalnum, word[5]))}
    owner = {word: index for index, sentence in enumerate(truth["sentences"]) for word in sentence["words"]}
    whole = np.zeros(len(labelled.document.sentences))
    for index, sentence in enumerate(labelled.document.sentences):
        found = set(labelled.true_word[sentence.words].tolist()) & spelled
        for best, _ in Counter(owner[word] for word in found if word in owner).most_common(1):
            wanted = set(truth["sentences"][best]["words"]) & spelled
            if len(found & wanted) >= SAME_SENTENCE * len(found | wanted):
                whole[index] = 1
            elif not truth["sentences"][best]["sure"]:
                whole[index] = np.nan
    return whole
