"""Cue words: the small fixed vocabulary that is spotted by shape, and its named groups."""

from collections.abc import Collection
from enum import IntEnum, auto
from functools import cache

import numpy as np

from docsum_gui.core.words import Bools, Ints


class Cue(IntEnum):
    """A group of words that play one role. resources/cues.txt lists the spellings of each."""

    NONE = 0
    # Parts of an article
    ABSTRACT = auto()
    KEYWORDS = auto()
    INTRODUCTION = auto()
    BACKGROUND = auto()
    METHODS = auto()
    RESULTS = auto()
    DISCUSSION = auto()
    CONCLUSION = auto()
    SUMMARY = auto()
    ACKNOWLEDGEMENTS = auto()
    REFERENCES = auto()
    APPENDIX = auto()
    DECLARATION = auto()  # Funding, Competing, Availability and their kin
    AUTHOR = auto()
    IMPRINT = auto()  # Received, Copyright, Correspondence
    AFFILIATION = auto()  # University, Department
    FIGURE = auto()
    TABLE = auto()
    # Periods that end no sentence, or seldom
    ET_AL = auto()
    ABBREVIATION = auto()
    INITIAL = auto()
    # Signs of a summary sentence
    WE = auto()
    OUR = auto()
    HERE = auto()
    THIS = auto()
    THESE = auto()
    STUDY = auto()
    PRESENT = auto()
    AIM = auto()
    SHOW = auto()
    SUGGEST = auto()
    FOUND = auto()
    SIGNIFICANT = auto()
    OVERALL = auto()
    # Openers that lean on the sentence before
    HOWEVER = auto()
    THEREFORE = auto()
    MOREOVER = auto()
    THEY = auto()
    # The commonest function words, which tell prose from tables and references
    THE = auto()
    WAS = auto()
    FUNCTION = auto()
    # What a court does, and what the courts below it did
    HOLD = auto()
    HELD = auto()
    AFFIRM = auto()
    AFFIRMED = auto()
    ALLOW = auto()
    ALLOWED = auto()
    GRANT = auto()
    GRANTED = auto()
    APPEAL = auto()
    JUDGMENT = auto()
    ORDERED = auto()
    # Who and what a judgment is about
    COURT = auto()
    PARTY = auto()
    QUESTION = auto()
    WHETHER = auto()
    DECIDE = auto()
    CASE = auto()
    AGREE = auto()
    ARGUE = auto()
    REASONS = auto()
    CITATION = auto()
    STATUTE = auto()
    # Obligation
    WOULD = auto()
    MUST = auto()
    SHALL = auto()
    # Motions and letters
    REQUEST = auto()
    HEREBY = auto()
    MOTION = auto()
    WRITE = auto()
    YOU = auto()
    MY = auto()
    THANKS = auto()
    # Exposition
    DEFINE = auto()
    EXAMPLE = auto()
    BECAUSE = auto()


SECTION_NAMES = frozenset({Cue.INTRODUCTION, Cue.BACKGROUND, Cue.METHODS, Cue.RESULTS, Cue.DISCUSSION, Cue.CONCLUSION})
FUNCTION_WORDS = frozenset({Cue.THE, Cue.WAS, Cue.FUNCTION})
LEANING_OPENERS = frozenset({Cue.HOWEVER, Cue.THEREFORE, Cue.MOREOVER, Cue.THEY})
SUMMARY_SIGNS = frozenset(
    {Cue.WE, Cue.OUR, Cue.HERE, Cue.THIS, Cue.THESE, Cue.STUDY, Cue.PRESENT, Cue.AIM}
    | {Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.SIGNIFICANT, Cue.OVERALL}
)
PROSE_WORDS = FUNCTION_WORDS | LEANING_OPENERS | SUMMARY_SIGNS  # common in running text, and rare elsewhere
# These tell genres apart. They are looked for only among words that are no other cue, so they change no other's finds.
GENRE_CUES = frozenset(
    {Cue.HOLD, Cue.HELD, Cue.AFFIRM, Cue.AFFIRMED, Cue.ALLOW, Cue.ALLOWED, Cue.GRANT, Cue.GRANTED, Cue.APPEAL}
    | {Cue.JUDGMENT, Cue.ORDERED, Cue.COURT, Cue.PARTY, Cue.QUESTION, Cue.WHETHER, Cue.DECIDE, Cue.CASE, Cue.AGREE}
    | {Cue.ARGUE, Cue.REASONS, Cue.CITATION, Cue.STATUTE, Cue.WOULD, Cue.MUST, Cue.SHALL, Cue.REQUEST, Cue.HEREBY}
    | {Cue.MOTION, Cue.WRITE, Cue.YOU, Cue.MY, Cue.THANKS, Cue.DEFINE, Cue.EXAMPLE, Cue.BECAUSE}
)
GENERAL_CUES = frozenset(Cue) - GENRE_CUES - {Cue.NONE}


def among(cues: Ints, group: Collection[Cue]) -> Bools:
    """Which of the cues belong to the group."""
    return _members(frozenset(group)).take(cues)


@cache
def _members(group: frozenset[Cue]) -> Bools:
    return np.array([cue in group for cue in Cue])
