"""Fitting each word's confidence, on pages that the network did not learn from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from docsum_gui.core.network import sigmoid
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.recognize.context import WordLinks
from docsum_gui.recognize.document import evidence, settle_leaves
from docsum_gui.recognize.page import LeafSpelling

_RUNS = re.compile(r"[^\W_]+")
Judged = tuple[Floats, Bools]  # the evidence for some words, and whether each was spelled rightly


def judged(words: WordLinks, leaves: Sequence[LeafSpelling], pages: Ints, truth: dict[int, str]) -> Judged:
    """The words on those pages that `truth` has the text of. A word is right if its page has it."""
    settled = settle_leaves(words, leaves)
    true = {page: Counter(_RUNS.findall(text.casefold())) for page, text in truth.items()}
    runs = [_RUNS.findall(word.casefold()) for word in settled.text]
    right = np.array(
        [all(run in true.get(page, ()) for run in own) for own, page in zip(runs, pages.tolist(), strict=True)]
    )
    # The truth has broken words whole, and lacks running heads and what is in pictures.
    broken = words.continues | np.array([word.endswith("-") for word in settled.text])
    others_right = np.bincount(words.line, right)[words.line] - right
    in_truth = others_right >= np.maximum(0.5 * (np.bincount(words.line)[words.line] - 1), 1)
    opens_leaf = words.line == words.line[np.searchsorted(words.leaf, words.leaf)]
    kept = in_truth & ~broken & ~opens_leaf & np.array([bool(own) for own in runs])
    return evidence(settled, words)[kept], right[kept]


def fit_calibration(documents: Iterable[Judged]) -> Floats:
    features, right = map(np.concatenate, zip(*documents, strict=True))
    fitted = LogisticRegression(fit_intercept=False, max_iter=500).fit(features, right)
    return np.asarray(fitted.coef_[0], np.float32)


def calibration_error(documents: Iterable[Judged], calibration: Floats) -> float:
    """The expected calibration error: how far confidence is from the share of right words, over ten equal ranges."""
    features, right = map(np.concatenate, zip(*documents, strict=True))
    confidence = sigmoid(features @ calibration)
    return float(np.abs(np.bincount((10 * confidence).astype(int).clip(max=9), confidence - right)).sum() / len(right))
