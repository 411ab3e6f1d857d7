"""Which terms are stop words: by a list where there is English text, and otherwise by how the words are used."""

from functools import cache
from importlib.resources import files

import numpy as np

from docsum_gui.summary.curves import Features, shipped_curves
from docsum_gui.summary.prose import Prose
from docsum_gui.text.spelling import spell
from docsum_gui.words import Bools, Cue, Opening

ENGLISH_SHARE = 0.22  # of the words are on the list: about 0.4 in English, under 0.15 in its neighbours
FUNCTION_CUES = (
    *(Cue.THE, Cue.WAS, Cue.FUNCTION, Cue.ET_AL, Cue.WE, Cue.OUR, Cue.HERE, Cue.THIS, Cue.THESE, Cue.THEY),
    *(Cue.HOWEVER, Cue.THEREFORE, Cue.MOREOVER),
)


@cache
def stop_list() -> frozenset[str]:
    lines = files("docsum_gui.resources").joinpath("stop-words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def find_stop_terms(prose: Prose) -> Bools:
    """One entry to a term."""
    if prose.words.text is not None:
        listed = listed_terms(prose)
        if prose.frequency[listed].sum() >= ENGLISH_SHARE * len(prose.term):
            return listed
    return (shipped_curves("stop-words")(usage_features(prose)) > 0) & (prose.frequency > 0)


def listed_terms(prose: Prose) -> Bools:
    """The terms whose words are mostly on the list."""
    texts = prose.words.text or ()
    listed = np.fromiter((is_listed(texts[row]) for row in prose.rows.tolist()), bool, len(prose.rows))
    return prose.by_term(listed & (prose.rows == prose.tails)) > 0.5


def is_listed(text: str) -> bool:
    return spell(text).core.lower() in stop_list()


def usage_features(prose: Prose) -> Features:
    """Chen and Bloomberg's three signs of a stop word (frequent, narrow, seldom first), and a few more.

    All but the cues hold in any language of the Latin script.
    """
    frequency, total = np.maximum(prose.frequency, 1), max(len(prose.term), 1)
    commonness = np.log(frequency / total)
    in_text = commonness[prose.term]

    def share(holds: Bools, usual: float) -> np.ndarray:
        """Of a term's words, drawn towards what is usual so that one or two words prove little."""
        return (prose.by_term(holds) * prose.frequency + 2 * usual) / (prose.frequency + 2)

    def variety(neighbours: np.ndarray) -> np.ndarray:
        kinds = np.unique(prose.term * total + neighbours % total) // total
        return np.log(np.maximum(np.bincount(kinds, minlength=prose.term_count), 1) / frequency) / np.log(frequency + 1)

    cued = prose.has_cue(*FUNCTION_CUES)
    width = prose.width / (np.mean(prose.width[prose.term]) if len(prose.term) else 1)
    return {
        "commonness": commonness,
        "frequency": np.log(frequency),
        "width": width,
        "width_if_repeated": np.where(frequency > 2, width, 2),
        "first": share(prose.place == 0, 0.04),
        "capital": prose.by_term((prose.opening != Opening.LOWER) & (prose.place > 0)),
        "number": prose.is_number,
        "punctuated": share(~prose.unpunctuated, 0.15),
        "italic": prose.by_term(prose.words.italic[prose.rows]),
        "after_commonest": share(np.roll(in_text, 1) >= commonness.max(initial=-99), 0.07),
        "after_common": share(np.roll(in_text, 1) > np.log(0.012), 0.25),
        "before_common": share(np.roll(in_text, -1) > np.log(0.012), 0.25),
        "variety_before": variety(np.roll(prose.term, 1)),
        "variety_after": variety(np.roll(prose.term, -1)),
        "spread": variety(prose.paragraph[prose.sentence]),
        "function_cue": prose.by_term(cued),
        "other_cue": prose.by_term((prose.cue != Cue.NONE) & ~cued),
        "cued_width": np.where(np.mean(cued) > ENGLISH_SHARE / 2, width, 2) if len(cued) else width,
    }
