"""Whether a scan is in a script that the recognizer cannot spell, such as Cyrillic or Greek."""

from docsum_gui.core.cues import FUNCTION_WORDS, among
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Ints
from docsum_gui.recognize.lexicon import lexicon_for
from docsum_gui.structure.titles.keywords import long_words

FOREIGN_CUES = 0.13  # share of the words that look like English function words; English has 0.3
FOREIGN_DOUBT = 0.1  # of how words begin; the poorest Latin print has 0.09
FEWEST_SPELLED = 5  # long words, for their share to mean anything
FEWEST_KNOWN = 0.35  # share of them that are words of some language; Latin print of any quality has over half


def is_unfamiliar_script(layout: Layout, rows: Ints) -> bool:
    """Whether those rows are no English, and either their shapes are in doubt or what is spelled is no word."""
    words = layout.words
    if layout.route == "text" or not len(rows) or among(words.cue[rows], FUNCTION_WORDS).mean() > FOREIGN_CUES:
        return False
    if 1 - words.opening[rows].max(axis=1).mean() > FOREIGN_DOUBT:
        return True
    spelled = list(dict.fromkeys(long_words(" ".join(layout.display_text.values()))))
    return len(spelled) >= FEWEST_SPELLED and bool(
        (lexicon_for(spelled).frequencies(spelled) > 0).mean() < FEWEST_KNOWN
    )
