"""Which terms are stop words: by a list where there is English text, and otherwise by how the words are used."""

from functools import lru_cache

import numpy as np

from docsum_gui.core.cues import GENERAL_CUES, Cue
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.search.tokens import stop_list
from docsum_gui.summary.curves import Features, shipped_curves
from docsum_gui.summary.prose import Prose, distinct_pairs, next_of, previous_of

ENGLISH_SHARE = 0.22  # of the words are on the list: about 0.4 in English, under 0.15 in its neighbours
COMMON = 0.012  # of the words: about the ten commonest
FEWEST_USES = 4
SURE = 5.0  # log odds
WIDE = 2  # times the average word; no stop word is as wide
FUNCTION_CUES = (
    *(Cue.THE, Cue.WAS, Cue.FUNCTION, Cue.ET_AL, Cue.WE, Cue.OUR, Cue.HERE, Cue.THIS, Cue.THESE, Cue.THEY),
    *(Cue.HOWEVER, Cue.THEREFORE, Cue.MOREOVER),
)


def stop_odds(prose: Prose) -> Floats:
    """The log odds that each term is a stop word."""
    if characters := prose.characters:
        alone = (prose.rows == prose.tails) & np.isin(prose.rows, characters.rows[characters.stop])
        return np.where(prose.by_term(alone) > 0.5, SURE, -SURE)
    if prose.script == "Kore":  # its grammar clings to its words, so a short one that is rare is no stop word
        return np.where(prose.frequency < FEWEST_USES, -SURE, shipped_curves("stop-words")(usage_features(prose)))
    if prose.has_text:
        listed = listed_terms(prose)
        if prose.frequency[listed].sum() >= ENGLISH_SHARE * len(prose.term):
            return np.where(listed, np.inf, -np.inf)
    return shipped_curves("stop-words")(usage_features(prose))


def listed_terms(prose: Prose) -> Bools:
    """The terms whose words are mostly on the list."""
    texts = prose.words.text or ()
    listed = np.fromiter(map(is_listed, map(texts.__getitem__, prose.rows.tolist())), bool, len(prose.rows))
    return prose.by_term(listed & (prose.rows == prose.tails)) > 0.5


@lru_cache(maxsize=1 << 16)
def is_listed(text: str) -> bool:
    return word_form(text).core.lower() in stop_list()


def usage_features(prose: Prose) -> Features:
    """Chen and Bloomberg's three signs of a stop word (frequent, narrow, seldom first), and a few more.

    All but the cues hold in any language of the Latin script.
    """
    frequency = np.maximum(prose.frequency, 1)
    commonness = frequency / len(prose.term)
    before, after = previous_of(commonness[prose.term]), next_of(commonness[prose.term])
    width = prose.width / np.mean(prose.width[prose.term])
    cued = prose.has_cue(*FUNCTION_CUES)
    english = cued.mean() > ENGLISH_SHARE / 2
    uncued = english & (prose.by_term(cued) < 0.5)

    def share(holds: Bools) -> Floats:
        """Of a term's words, drawn towards what is usual so that one or two words prove little."""
        return (prose.by_term(holds) * prose.frequency + 2 * holds.mean()) / (prose.frequency + 2)

    def variety(neighbours: Ints) -> Floats:
        """0 if each of a term's words has another neighbour, and near -1 if all have the same."""
        kinds = np.bincount(distinct_pairs(prose.term, neighbours)[0], minlength=prose.term_count)
        return np.log(np.maximum(kinds, 1) / frequency) / np.log(frequency + 1)

    return {
        "commonness": np.log(commonness),
        "frequency": np.log(frequency),
        "width": width,
        "width if repeated": np.where(frequency > 2, width, WIDE),
        "width if English": np.where(english, width, WIDE),
        # The commonest English function words are all cues, so a common word that is none names a subject.
        "frequency if no cue": np.log(frequency) * uncued,
        "commonness if no cue": np.where(uncued, np.log(np.maximum(commonness / COMMON, 0.1)), np.log(0.1)),
        "first": share(prose.place == 0),
        "capital": prose.by_term((prose.opening != Opening.LOWER) & (prose.place > 0)),
        "number": prose.is_number,
        "punctuated": share(~prose.unpunctuated),
        "italic": prose.by_term(prose.words.italic[prose.rows]),
        "after commonest": share(before == commonness.max()),
        "after common": share(before > COMMON),
        "before common": share(after > COMMON),
        "variety before": variety(previous_of(prose.term)),
        "variety after": variety(next_of(prose.term)),
        "variety of paragraphs": variety(prose.paragraph[prose.sentence]),
        "function cue": prose.by_term(cued),
        "other cue": prose.by_term(prose.has_cue(*GENERAL_CUES) & ~cued),
    }
