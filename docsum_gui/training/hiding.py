"""A document with text, as it would be known from its pixels."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Document
from docsum_gui.core.words import NO_TERM
from docsum_gui.pages.text.spelling import spell
from docsum_gui.pages.text.terms import mended
from docsum_gui.summary.prose import flattened

# Shares of words. Each is a little worse than what vision achieves on simulated scans of journal pages.
STRAYS = 0.03  # fall out of their class
TITLE_STRAYS, HEADING_STRAYS = 0.5, 0.7  # likewise, being in another font
MISSED_CUES = 0.03
FALSE_CUES = 0.005


def hide_spellings(document: Document) -> Document:
    """Terms become classes of look-alikes: unstemmed, parted by case, and imperfect. So are the cues.

    The faults are random, but the same for the same document.
    """
    words = document.words
    if document.layout.route == "image":
        return document
    count = len(words)
    strays = np.full(count, STRAYS)
    strays[flattened([heading.words for heading in document.headings])[0]] = HEADING_STRAYS
    if document.title is not None:
        strays[document.title] = TITLE_STRAYS
    looks: dict[str, int] = {}
    wholes = mended(words.text or (), words.continues)
    look = np.array([looks.setdefault(spell(text).core, len(looks)) for text in wholes], np.intp)

    stray, missed, false, other = np.random.default_rng(len(document.sentences)).random((count, 4)).T
    classes = np.where(stray < strays, len(looks) + np.arange(count), look)
    term = np.where(words.term == NO_TERM, NO_TERM, np.unique(classes, return_inverse=True)[1])
    cue = np.where(missed < MISSED_CUES, Cue.NONE, words.cue)
    cue = np.where(
        false < FALSE_CUES, np.array(sorted(Cue, key=lambda cue: cue.name))[(other * len(Cue)).astype(int)], cue
    )
    heads = np.arange(count) - words.continues
    hidden = replace(words, term=term[heads], cue=cue[heads], text=None)
    return replace(document, layout=replace(document.layout, route="image", words=hidden))
