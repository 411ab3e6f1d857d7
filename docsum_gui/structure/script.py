"""Whether a scan is in a script that the shapes of words were not fitted on, such as Cyrillic or Greek."""

import numpy as np

from docsum_gui.core.cues import FUNCTION_WORDS, among
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Ints
from docsum_gui.recognize.lexicon import lexicon_for
from docsum_gui.structure.titles.keywords import long_words

FOREIGN_CUES = 0.13  # share of the words that look like English function words; English has 0.3
FOREIGN_DOUBT = 0.1  # of how words begin; the poorest Latin print has 0.09
GREEK = "\u0370"  # the first character after the Latin letters and their accents
FEWEST_SPELLED = 5  # long words, for their share to mean anything
FEWEST_KNOWN = 0.35  # share of them that are words of some language; Latin print of any quality has over half


def is_unfamiliar_script(layout: Layout, rows: Ints) -> bool:
    """Whether those rows are no English, and either their shapes are in doubt or what is spelled is no Latin word."""
    words = layout.words
    if layout.route == "text" or not len(rows) or among(words.cue[rows], FUNCTION_WORDS).mean() > FOREIGN_CUES:
        return False
    if 1 - words.opening[rows].max(axis=1).mean() > FOREIGN_DOUBT:
        return True
    spelled = list(dict.fromkeys(long_words(" ".join(layout.display_text.values()))))
    known = (lexicon_for(spelled).frequencies(spelled) > 0) & np.array([max(word) < GREEK for word in spelled], bool)
    return len(spelled) >= FEWEST_SPELLED and bool(known.mean() < FEWEST_KNOWN)
