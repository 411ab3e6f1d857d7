"""What a sentence does, told from the order of its cue words: it orders, holds, asks, requests or reports."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Ending, Ints, Opening
from docsum_gui.summary.prose import Prose

# Words too plain to be cues of their own are told by their width, in that of "the".
I_WIDTH = 0.45  # "A" is wider
V_WIDTH = 0.55  # "of" is wider
IS_WIDTH = 1.08  # of "is", "be" and "are"; "and", "has" and "been" are wider
THE_WIDTH = 2.7  # x-heights, in a text that has none
DISPOSED = (Cue.AFFIRMED, Cue.ALLOWED, Cue.GRANTED)
MATTER = (Cue.APPEAL, Cue.JUDGMENT, Cue.MOTION, Cue.CASE)  # what a court disposes of
ADVERBS = (Cue.THEREFORE, Cue.REASONS, Cue.HEREBY)
LAST = 3  # sentences, in which whatever "is reversed" is the judgment
MAX_QUOTED = 6  # sentences after the colon that brings in a quotation
WE_VOICE = 0.04  # of the sentences say "we" in an opinion of several judges
MAX_VERDICT = 4  # words, as in "Appeal dismissed with costs."


@dataclass(frozen=True)
class Statements:
    """One entry to a sentence."""

    personal: Bools  # says "we" or "I"
    holds: Bools  # "we hold", "I conclude", "the Court concludes"
    opines: Bools  # "we agree", "in my judgment": a weaker sign of the same
    orders: Bools  # any of the next four
    decrees: Bools  # "we reverse", "the judgment is affirmed", "it is ordered that"
    votes: Bools  # "I would allow the appeal", as judges of the Commonwealth give judgment
    proposes: Bools  # "the appeal should be dismissed", "I would reverse": it may be a party's wish, or a dissent
    verdict: Bools  # "Affirmed.", or last words that open with "The judgment", whose verb may have been missed
    asks: Bools  # "the question is whether", "we granted certiorari to decide whether"
    frames: Bools  # "this appeal concerns", "the issue in the case": a weaker sign of the same
    petitions: Bools  # "respectfully requests", "hereby moves"
    requests: Bools  # the same, or "I am writing to ask", "we urge", "I would be grateful if you"
    bids: Bools  # "please send", "we would like you to", "I write to": a weaker sign of the same
    recounts: Bools  # what another court did
    quoted: Bools  # in another court's own words
    argues: Bools  # what a party says
    cites_a_case: Bools  # "Miller v. Weir"

    @classmethod
    def of(cls, prose: Prose) -> Self:
        words = _Wording(prose)
        quoted, (holds, opines) = words.quotations(), words.holdings()
        decrees, votes, proposes, verdict = (one & ~quoted for one in words.orders())
        orders = decrees | votes | proposes | verdict
        petitions, requests, bids = words.requests()
        return cls(
            words.any_in(words.speaker),
            *(holds & ~quoted, opines & ~quoted),
            *(orders, decrees, votes, proposes, verdict),
            *words.questions(),
            *(petitions, requests, bids),
            recounts=prose.holds(Cue.COURT) & prose.holds(Cue.HELD, Cue.FOUND, *DISPOSED) & ~orders,
            quoted=quoted,
            argues=prose.holds(Cue.ARGUE),
            cites_a_case=words.any_in(words.versus),
        )


class _Wording:
    """Patterns of cue words. Its attributes have one entry to a word, and its results one to a sentence."""

    def __init__(self, prose: Prose) -> None:
        self.prose, cue = prose, prose.has_cue
        self.left = prose.length[prose.sentence] - 1 - prose.place  # words after it in its sentence
        width = prose.width[prose.term]
        width = width / (np.median(width[the]) if (the := cue(Cue.THE)).any() else THE_WIDTH)
        self.is_short = cue(Cue.FUNCTION, Cue.NONE) & (prose.opening == Opening.LOWER) & (width < IS_WIDTH)
        # A typewriter's "I" is as wide as its other letters, but "A" is a cue.
        self.i = (prose.opening != Opening.LOWER) & cue(Cue.NONE, Cue.INITIAL) & (width < I_WIDTH) & prose.unpunctuated
        name = prose.opening == Opening.CAPITAL
        self.versus = (prose.opening == Opening.LOWER) & (width < V_WIDTH) & ~cue(Cue.FUNCTION)
        self.versus &= np.roll(name, 1) & np.roll(name, -1)
        self.speaker = cue(Cue.WE) | self.i
        self.would = self.after(cue(Cue.WOULD), 3)
        # The verb of "we" or "the Court", but not "we decline to hold" or "asks that the Court reverse".
        court = cue(Cue.COURT) & self.after(cue(Cue.THE, Cue.THIS), 1) & ~self.after(cue(Cue.REQUEST), 6)
        self.by_court = self.after(court, 1) | self.after(court, 2) & self.after(cue(*ADVERBS), 1)
        self.by_speaker = self.after(self.speaker, 4) & ~self.after(cue(Cue.FUNCTION, Cue.THE, Cue.WAS, Cue.HELD), 1)

    def any_in(self, words: Bools) -> Bools:
        return np.bincount(self.prose.sentence[words], minlength=self.prose.sentence_count) > 0

    def after(self, words: Bools, within: int) -> Bools:
        """Whether each word comes at most that many places after one of `words`, in its own sentence."""
        return _reached(words, np.arange(1, within + 1), self.left)

    def before(self, words: Bools, within: int) -> Bools:
        return _reached(words, -np.arange(1, within + 1), self.prose.place)

    def quotations(self) -> Bools:
        """What follows "the district court stated:" in its paragraph or the next, and "the Court concludes" in an
        opinion whose own voice is "we"."""
        prose, cue, index = self.prose, self.prose.has_cue, np.arange(self.prose.sentence_count)
        other_court = cue(Cue.COURT) & ~self.after(cue(Cue.THIS), 1) & (prose.opening == Opening.LOWER)
        other_court |= cue(Cue.COURT) & self.after((prose.opening == Opening.CAPITAL) & cue(Cue.NONE), 1)
        colon = (prose.ending == Ending.COLON) & self.after(other_court, 12) & ~self.after(self.speaker, 12)
        last = np.maximum.accumulate(np.where(self.any_in(colon), index, -1))
        paragraph = prose.paragraph[np.minimum(last + self.any_in(colon & (self.left == 0))[last], index[-1])]
        follows = (last >= 0) & (index > last) & (index <= last + MAX_QUOTED) & (prose.paragraph == paragraph)
        says_we = prose.holds(Cue.WE).mean() >= WE_VOICE > self.any_in(self.i).mean()
        return follows & ~prose.holds(Cue.WE) | says_we & self.any_in(cue(Cue.HOLD) & self.by_court)

    def holdings(self) -> tuple[Bools, Bools]:
        prose, cue = self.prose, self.prose.has_cue
        listed = cue(Cue.HOLD) & (prose.place <= 1) & (prose.opening == Opening.CAPITAL)  # "2. Holds that"
        holds = cue(Cue.HOLD, Cue.CONCLUSION) & (self.by_speaker | self.by_court) | listed & self._before_that()
        in_my_view = cue(Cue.MY, Cue.OUR) & self.after(cue(Cue.FUNCTION), 1)
        in_my_view &= (prose.place <= 2) | self.before(cue(Cue.JUDGMENT) | (prose.ending == Ending.COMMA), 1)
        # On pixels "hold" may pass for "held". A court that recalls what it held goes on to say where.
        held = cue(Cue.HELD) & self.by_speaker & (prose.place < 4) & ~prose.holds(Cue.ABBREVIATION)[prose.sentence]
        opines = cue(Cue.AGREE, Cue.CONCLUSION) & self.after(self.speaker | cue(Cue.MY), 5) | in_my_view | held
        return self.any_in(holds), self.any_in(opines & ~self.after(cue(Cue.COURT), 2))

    def orders(self) -> tuple[Bools, Bools, Bools, Bools]:
        prose, cue = self.prose, self.prose.has_cue
        of_matter = cue(Cue.ALLOW, Cue.GRANT) & self.before(cue(*MATTER), 7)
        joined = self.after(cue(Cue.HOLD, Cue.CONCLUSION) & self.by_speaker, 60) & self.after(cue(Cue.FUNCTION), 2)
        active = (cue(Cue.AFFIRM) | of_matter) & (self.by_speaker | self.by_court)
        active |= cue(Cue.AFFIRM) & joined & ~self.after(self.is_short, 1)  # "we hold that it may, and affirm"
        i_would = self.after(cue(Cue.WOULD) & self.after(self.speaker, 3), 6) & ~self.after(self.is_short, 1)
        votes = cue(Cue.ALLOW) & i_would & (of_matter | self.before(cue(Cue.THE, Cue.THESE), 1))
        # On pixels "reversed" may pass for "revealed", which does not follow "is" in a sentence about a judgment.
        copula = self.after(self.is_short, 1) | self.after(self.is_short, 2) & self.after(cue(*ADVERBS), 1)
        closes = (prose.ending != Ending.NONE) | self.before(cue(Cue.FUNCTION) & ~self.is_short, 1)
        passive = (cue(*DISPOSED) | cue(Cue.FOUND) & closes) & copula
        is_last = prose.sentence >= prose.sentence_count - LAST
        passive &= self.after(cue(*MATTER), 18) | is_last & cue(*DISPOSED)
        passive &= ~self.after(cue(Cue.WAS, Cue.ARGUE, Cue.WHETHER, Cue.SHALL), 12)
        ordered = cue(Cue.ORDERED) & copula & self.before(cue(Cue.FUNCTION), 1) & self.after(cue(Cue.THEY), 4)
        said = active | passive | ordered
        verdict = prose.holds(*DISPOSED) & (prose.length <= MAX_VERDICT) & ~prose.holds(Cue.THE, Cue.WE)
        verdict |= self.any_in(is_last & cue(Cue.JUDGMENT) & (prose.place < 3) & self.after(cue(Cue.THE), 1))
        verdict &= ~prose.holds(Cue.WAS)
        return self.any_in(said & ~self.would), self.any_in(votes), self.any_in(said & self.would), verdict

    def questions(self) -> tuple[Bools, Bools]:
        prose, cue = self.prose, self.prose.has_cue
        this_case = cue(Cue.APPEAL, Cue.CASE) & self.after(cue(Cue.THIS), 1)
        to_decide = cue(Cue.DECIDE) & self.after(self.speaker, 10)
        asks = cue(Cue.WHETHER) & (
            self.after(cue(Cue.QUESTION) | to_decide | this_case, 15) | self.after(self.speaker, 4)
        )
        frames = this_case & (prose.place == 1) | cue(Cue.QUESTION) & self.before(this_case | cue(Cue.APPEAL), 5)
        return self.any_in(asks), self.any_in(frames)

    def requests(self) -> tuple[Bools, Bools, Bools]:
        prose, cue = self.prose, self.prose.has_cue
        verb = cue(Cue.REQUEST) & ~self.after(cue(Cue.THE, Cue.THIS, Cue.YOU, Cue.MY, Cue.OUR), 1)
        petitions = self.any_in(verb & self.after(cue(Cue.HEREBY), 3))
        asks = self.any_in(verb & self.after(self.speaker | cue(Cue.PARTY, Cue.WRITE, Cue.MOTION), 5))
        grateful = self.any_in(cue(Cue.HEREBY) & self.would & self.after(self.speaker, 5))
        writes = self.any_in(cue(Cue.WRITE) & self.by_speaker)
        you = prose.holds(Cue.YOU) & (prose.holds(Cue.WOULD, Cue.MUST) | self.any_in(prose.ending == Ending.QUESTION))
        return petitions, petitions | asks | grateful, prose.holds(Cue.HEREBY) | self.any_in(verb) | writes | you

    def _before_that(self) -> Bools:
        return self.before(self.prose.has_cue(Cue.FUNCTION), 1) | (self.prose.ending == Ending.COMMA)


def _reached(marked: Bools, steps: Ints, room: Ints) -> Bools:
    """The items that lie one of those steps from a marked one, which has room for only so long a step."""
    origins, reached = marked.nonzero()[0][:, None], np.zeros(len(marked), bool)
    reached[(origins + steps)[np.abs(steps) <= room[origins]]] = True
    return reached
