"""Tells the periods inside a citation or after an abbreviation from those that end a sentence."""

import re

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.words import NO_TERM, Bools, Ending, Ints, Opening, Words

WIDEST_ABBREVIATION = 6.0  # x-heights: "Supp" or "Comp"
WIDEST_VERSUS = 1.5  # x-heights: "v", and no word of two letters
LONGEST_CHAIN = 5  # words from a short form to the number that ends its citation
USUALLY = 0.6  # share of a term's occurrences that carry a period, from which it is an abbreviation
BEFORE_NAMES = re.compile(r"\W*(?:vs?|[Cc]f|rel|(?i:Mr|Mrs|Messrs|Dr)|Ms|Hon|Gov|Sen|Lt|Col|Capt|Sgt)\.")
BEFORE_NUMBERS = re.compile(r"\W*(?:Nos|[Pp]aras?|[Aa]rts?|[Ss]ubd|pp?|nn?|ch|cl|ss)\.")
# These end a sentence only if plain prose follows.
SHORT_FORMS = re.compile(
    r"\W*(?:Admin|Am|Amdt|Ann|App|Ass'?n|Atl|Bd|Bros|Cal|Cas|Cert|Ch|Cir|Civ|Co|Comm|Comm'?n|Comp|Cong|Const|Corp|Cr"
    r"|Crim|Ct|Dep'?t|Dist|Div|Doc|Ed|Evid|Ex|Exh|Fed|Fla|Gen|Geo|Ill|Inc|Ins|Jr|Ltd|Mass|Mfg|Mich|Nat|Op|Pa|Pet|Proc|Pub|Rec"
    r"|Reg|Regs|Rep|Res|Rev|Ry|Sess|So|Sr|Stat|Sup|Supp|Tex|Tit|Tr|Va|Wall|Wash|Wheat|ed|seq)\."
)


def inner_periods(words: Words, rows: Ints) -> Bools:
    """Which of the rows, in reading order, end in a period that does not end the sentence."""
    opening, cue, term = words.opening[rows], words.cue[rows], words.term[rows] - NO_TERM
    period = words.ending[rows, Ending.PERIOD] > 0.5
    width = (words.core[rows, 1] - words.core[rows, 0]) / words.size[rows].clip(0.1)
    capital, small = opening[:, Opening.CAPITAL] + opening[:, Opening.CAPITALS] > 0.5, opening[:, Opening.LOWER] > 0.5
    figure = opening[:, Opening.DIGIT] + opening[:, Opening.SYMBOL] > 0.5  # "§" is a symbol
    opener = capital & among(cue, PROSE_WORDS) & ~period
    counts = np.bincount(term)[term]
    usually = (np.bincount(term, period)[term] > USUALLY * counts) & (counts > 2) & (term > 0) & ~figure
    abbreviated = period & (width < WIDEST_ABBREVIATION) & (capital | usually | (cue == Cue.ABBREVIATION))
    # In "77 Fed. Reg. 72974" each short form is followed by another, and the last by a number.
    chained = shifted(abbreviated, 1) | (shifted(capital & ~opener, 1) & shifted(abbreviated, 2))
    chained &= np.any([shifted(figure, ahead) for ahead in range(2, LONGEST_CHAIN + 1)], axis=0)
    item = period & (words.line[rows] != shifted(words.line[rows], -1))  # its number opens a line
    numbered = shifted(figure & ~item, 1) & (usually | shifted(abbreviated, -1) | shifted(figure & ~period, -1))
    cited = abbreviated & (numbered | (chained & (usually | shifted(~small, -1))))
    versus = period & small & (width < WIDEST_VERSUS) & shifted(~small & ~figure, -1) & shifted(capital, 1)
    titled = abbreviated & capital & shifted(cue == Cue.THE, -1) & shifted(cue == Cue.INITIAL, 1)  # "the Hon. T. Reed"
    # A spaced ellipsis ends a sentence only at its last dot, and only before a capital.
    dot = period & (term == 0)
    elided = (period & shifted(dot, 1)) | (dot & shifted(dot, -1) & ~shifted(capital, 1))
    inner: Bools = ((cited | versus) & ~shifted(opener, 1)) | titled | elided
    if words.text is not None:
        prose_follows = opener | (shifted(small, 1) & shifted(small, 2))
        for place in np.flatnonzero(period[:-1]).tolist():
            text = words.text[rows[place]].replace("’", "'")
            inner[place] |= bool(
                BEFORE_NAMES.fullmatch(text)
                or (figure[place + 1] and BEFORE_NUMBERS.fullmatch(text))
                or (not prose_follows[place + 1] and SHORT_FORMS.fullmatch(text))
            )
    return inner
