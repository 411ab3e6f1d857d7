"""What a sentence does, told from the order of its cue words: it orders, holds, asks, requests, cites or greets."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from docsum_gui.model.cues import Cue, among
from docsum_gui.model.words import Bools, Ending, Opening
from docsum_gui.summary.prose import Prose, firsts

Cues = Collection[Cue]

I_WIDTH = 1.15  # x-heights; "A" is wider
DISPOSED = (Cue.AFFIRMED, Cue.ALLOWED, Cue.GRANTED)
MATTER = (Cue.APPEAL, Cue.JUDGMENT, Cue.MOTION, Cue.CASE)  # what a court disposes of


@dataclass(frozen=True)
class Statements:
    """One entry to a sentence."""

    personal: Bools  # says "we" or "I"
    holds: Bools  # "we hold", "we conclude"
    agrees: Bools  # "we agree", "in my judgment": a weaker sign of the same
    orders: Bools  # "we reverse", "the judgment is affirmed", "I would allow the appeal"
    asks: Bools  # "the question is whether", "we granted certiorari to decide"
    petitions: Bools  # "respectfully requests", "hereby moves"
    requests: Bools  # the same, or "I am writing to ask", "we urge"
    bids: Bools  # "please send", "we would like you to": a weaker sign of the same
    recounts: Bools  # what another court did
    argues: Bools  # what a party says

    @classmethod
    def of(cls, prose: Prose) -> "Statements":
        def any_in(words: Bools) -> Bools:
            return prose.by_sentence(words) > 0

        speaker = (prose.cue == Cue.WE) | _is_i(prose)
        after_speaker = follows(prose, speaker, 3) & ~follows(prose, prose.has_cue(Cue.WAS, Cue.HELD), 2)
        passive = follows(prose, prose.cue == Cue.FUNCTION, 1) | (
            follows(prose, prose.cue == Cue.FUNCTION, 2) & follows(prose, _adverbs(prose), 1)
        )
        would = follows(prose, prose.has_cue(Cue.WOULD, Cue.MUST), 3)
        past = prose.holds(Cue.WAS, Cue.HELD) | any_in(firsts(prose.sentence, prose.has_cue(*DISPOSED)) & ~passive)
        # On pixels "reversed" may pass for "revealed", which never ends a clause about a judgment.
        disposed = prose.has_cue(*DISPOSED) | ((prose.cue == Cue.FOUND) & (prose.ending != Ending.NONE))
        orders = (
            any_in((prose.cue == Cue.AFFIRM) & (after_speaker | would))
            | any_in(prose.has_cue(Cue.ALLOW, Cue.GRANT) & (after_speaker | would) & precedes(prose, MATTER, 4))
            | (any_in(disposed & passive & follows(prose, prose.has_cue(*MATTER), 18)) & ~past)
        )
        formal = follows(prose, prose.cue == Cue.HEREBY, 3)
        petitions = any_in((prose.cue == Cue.REQUEST) & formal)
        requester = speaker | prose.has_cue(Cue.PARTY, Cue.WRITE, Cue.MOTION)
        return cls(
            personal=any_in(speaker),
            holds=any_in(prose.has_cue(Cue.HOLD, Cue.CONCLUSION) & after_speaker),
            agrees=any_in(prose.has_cue(Cue.AGREE) & after_speaker)
            | any_in(prose.has_cue(Cue.JUDGMENT, Cue.CONCLUSION) & follows(prose, prose.cue == Cue.MY, 1)),
            orders=orders,
            asks=prose.holds(Cue.WHETHER) & prose.holds(Cue.QUESTION, Cue.DECIDE, Cue.CASE, Cue.APPEAL, Cue.WE),
            petitions=petitions,
            requests=petitions | any_in((prose.cue == Cue.REQUEST) & follows(prose, requester, 5)),
            bids=prose.holds(Cue.HEREBY, Cue.REQUEST, Cue.WRITE)
            | (prose.holds(Cue.YOU) & prose.holds(Cue.WOULD, Cue.MUST)),
            recounts=prose.holds(Cue.COURT) & prose.holds(Cue.HELD, Cue.FOUND, *DISPOSED) & ~orders,
            argues=prose.holds(Cue.ARGUE),
        )


def follows(prose: Prose, words: Bools, within: int) -> Bools:
    """Whether each word comes at most that many places after one of `words`, in its own sentence."""
    index = np.arange(len(words))
    last = np.roll(np.maximum.accumulate(np.where(words, index, -len(words))), 1)
    return (index - last <= np.minimum(within, prose.place)) & (prose.place > 0)


def precedes(prose: Prose, cues: Cues, within: int) -> Bools:
    """Whether one of the cues comes at most that many places after each word, in its own sentence."""
    index = np.arange(len(prose.cue))
    following = np.roll(np.minimum.accumulate(np.where(among(prose.cue, cues), index, 2 * len(index))[::-1])[::-1], -1)
    left = prose.length[prose.sentence] - 1 - prose.place
    return (following - index <= np.minimum(within, left)) & (left > 0)


def _is_i(prose: Prose) -> Bools:
    """The word "I": a lone narrow capital with no stop after it. It is too plain a shape to be spotted as a cue."""
    return (prose.opening == Opening.CAPITAL) & (prose.width[prose.term] < I_WIDTH) & (prose.ending == Ending.NONE)


def _adverbs(prose: Prose) -> Bools:
    return prose.has_cue(Cue.THEREFORE, Cue.REASONS, Cue.HEREBY)
