"""What a sentence does, told from the order of its cue words: it orders, holds, asks, requests or reports."""

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Ending, Ints, Opening
from docsum_gui.summary.prose import Prose, next_of, previous_of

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


class Statements:
    """Whether each sentence shows each of these signs."""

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
    quoted: Bools  # in another court's own words
    cites_a_case: Bools  # "Miller v. Weir"

    def __init__(self, prose: Prose) -> None:
        # The private arrays have an entry for each word.
        self._prose, cue = prose, prose.has_cue
        self._left = prose.length[prose.sentence] - 1 - prose.place  # words after it in its sentence
        width = prose.width[prose.term]
        width = width / (np.median(width[the]) if (the := cue(Cue.THE)).any() else THE_WIDTH)
        self._is_short = cue(Cue.FUNCTION, Cue.NONE) & (prose.opening == Opening.LOWER) & (width < IS_WIDTH)
        # A typewriter's "I" is as wide as its other letters, but "A" is a cue.
        self._i = (prose.opening != Opening.LOWER) & cue(Cue.NONE, Cue.INITIAL) & (width < I_WIDTH) & prose.unpunctuated
        name = prose.opening == Opening.CAPITAL
        versus = (prose.opening == Opening.LOWER) & (width < V_WIDTH) & ~cue(Cue.FUNCTION)
        self._speaker = cue(Cue.WE) | self._i
        self._would = self._after(cue(Cue.WOULD), 3)
        # The verb of "we" or "the Court", but not "we decline to hold" or "asks that the Court reverse".
        court = cue(Cue.COURT) & self._after(cue(Cue.THE, Cue.THIS), 1) & ~self._after(cue(Cue.REQUEST), 6)
        self._by_court = self._after(court, 1) | self._after(court, 2) & self._after(cue(*ADVERBS), 1)
        self._by_speaker = self._after(self._speaker, 4) & ~self._after(
            cue(Cue.FUNCTION, Cue.THE, Cue.WAS, Cue.HELD), 1
        )

        self.personal = prose.any_in(self._speaker)
        self.cites_a_case = prose.any_in(versus & previous_of(name) & next_of(name))
        self.quoted = self._quotations()
        self.holds, self.opines = (one & ~self.quoted for one in self._holdings())
        self.decrees, self.votes, self.proposes, self.verdict = (one & ~self.quoted for one in self._orders())
        self.orders = self.decrees | self.votes | self.proposes | self.verdict
        self.asks, self.frames = self._questions()
        self.petitions, self.requests, self.bids = self._requests()

    def _after(self, words: Bools, within: int) -> Bools:
        """Whether each word comes at most that many places after one of `words`, in its own sentence."""
        return _reached(words, np.arange(1, within + 1), self._left)

    def _before(self, words: Bools, within: int) -> Bools:
        return _reached(words, -np.arange(1, within + 1), self._prose.place)

    def _quotations(self) -> Bools:
        """What follows "the district court stated:" in its paragraph or the next, and "the Court concludes" in an
        opinion whose own voice is "we"."""
        prose, cue, index = self._prose, self._prose.has_cue, np.arange(self._prose.sentence_count)
        other_court = cue(Cue.COURT) & ~self._after(cue(Cue.THIS), 1) & (prose.opening == Opening.LOWER)
        other_court |= cue(Cue.COURT) & self._after((prose.opening == Opening.CAPITAL) & cue(Cue.NONE), 1)
        colon = (prose.ending == Ending.COLON) & self._after(other_court, 12) & ~self._after(self._speaker, 12)
        last = np.maximum.accumulate(np.where(prose.any_in(colon), index, -1))
        paragraph = prose.paragraph[np.minimum(last + prose.any_in(colon & (self._left == 0))[last], index[-1])]
        follows = (last >= 0) & (index > last) & (index <= last + MAX_QUOTED) & (prose.paragraph == paragraph)
        says_we = prose.holds(Cue.WE).mean() >= WE_VOICE > prose.any_in(self._i).mean()
        return follows & ~prose.holds(Cue.WE) | says_we & prose.any_in(cue(Cue.HOLD) & self._by_court)

    def _holdings(self) -> tuple[Bools, Bools]:
        prose, cue = self._prose, self._prose.has_cue
        listed = cue(Cue.HOLD) & (prose.place <= 1) & (prose.opening == Opening.CAPITAL)  # "2. Holds that"
        listed &= self._before(cue(Cue.FUNCTION), 1) | (prose.ending == Ending.COMMA)
        holds = cue(Cue.HOLD, Cue.CONCLUSION) & (self._by_speaker | self._by_court) | listed
        in_my_view = cue(Cue.MY, Cue.OUR) & self._after(cue(Cue.FUNCTION), 1)
        in_my_view &= (prose.place <= 2) | self._before(cue(Cue.JUDGMENT) | (prose.ending == Ending.COMMA), 1)
        # On pixels "hold" may pass for "held". A court that recalls what it held goes on to say where.
        held = cue(Cue.HELD) & self._by_speaker & (prose.place < 4) & ~prose.holds(Cue.ABBREVIATION)[prose.sentence]
        opines = cue(Cue.AGREE, Cue.CONCLUSION) & self._after(self._speaker | cue(Cue.MY), 5) | in_my_view | held
        return prose.any_in(holds), prose.any_in(opines & ~self._after(cue(Cue.COURT), 2))

    def _orders(self) -> tuple[Bools, Bools, Bools, Bools]:
        prose, cue = self._prose, self._prose.has_cue
        of_matter = cue(Cue.ALLOW, Cue.GRANT) & self._before(cue(*MATTER), 7)
        joined = self._after(cue(Cue.HOLD, Cue.CONCLUSION) & self._by_speaker, 60) & self._after(cue(Cue.FUNCTION), 2)
        active = (cue(Cue.AFFIRM) | of_matter) & (self._by_speaker | self._by_court)
        active |= cue(Cue.AFFIRM) & joined & ~self._after(self._is_short, 1)  # "we hold that it may, and affirm"
        i_would = self._after(cue(Cue.WOULD) & self._after(self._speaker, 3), 6) & ~self._after(self._is_short, 1)
        votes = cue(Cue.ALLOW) & i_would & (of_matter | self._before(cue(Cue.THE, Cue.THESE), 1))
        # On pixels "reversed" may pass for "revealed", which does not follow "is" in a sentence about a judgment.
        copula = self._after(self._is_short, 1) | self._after(self._is_short, 2) & self._after(cue(*ADVERBS), 1)
        closes = (prose.ending != Ending.NONE) | self._before(cue(Cue.FUNCTION) & ~self._is_short, 1)
        passive = (cue(*DISPOSED) | cue(Cue.FOUND) & closes) & copula
        is_last = prose.sentence >= prose.sentence_count - LAST
        passive &= self._after(cue(*MATTER), 18) | is_last & cue(*DISPOSED)
        passive &= ~self._after(cue(Cue.WAS, Cue.ARGUE, Cue.WHETHER, Cue.SHALL), 12)
        ordered = cue(Cue.ORDERED) & copula & self._before(cue(Cue.FUNCTION), 1) & self._after(cue(Cue.THEY), 4)
        said = active | passive | ordered
        verdict = prose.holds(*DISPOSED) & (prose.length <= MAX_VERDICT) & ~prose.holds(Cue.THE, Cue.WE)
        verdict |= prose.any_in(is_last & cue(Cue.JUDGMENT) & (prose.place < 3) & self._after(cue(Cue.THE), 1))
        verdict &= ~prose.holds(Cue.WAS)
        return prose.any_in(said & ~self._would), prose.any_in(votes), prose.any_in(said & self._would), verdict

    def _questions(self) -> tuple[Bools, Bools]:
        prose, cue = self._prose, self._prose.has_cue
        this_case = cue(Cue.APPEAL, Cue.CASE) & self._after(cue(Cue.THIS), 1)
        to_decide = cue(Cue.DECIDE) & self._after(self._speaker, 10)
        asks = cue(Cue.WHETHER) & (
            self._after(cue(Cue.QUESTION) | to_decide | this_case, 15) | self._after(self._speaker, 4)
        )
        frames = this_case & (prose.place == 1) | cue(Cue.QUESTION) & self._before(this_case | cue(Cue.APPEAL), 5)
        return prose.any_in(asks), prose.any_in(frames)

    def _requests(self) -> tuple[Bools, Bools, Bools]:
        prose, cue = self._prose, self._prose.has_cue
        verb = cue(Cue.REQUEST) & ~self._after(cue(Cue.THE, Cue.THIS, Cue.YOU, Cue.MY, Cue.OUR), 1)
        petitions = prose.any_in(verb & self._after(cue(Cue.HEREBY), 3))
        asks = prose.any_in(verb & self._after(self._speaker | cue(Cue.PARTY, Cue.WRITE, Cue.MOTION), 5))
        grateful = prose.any_in(cue(Cue.HEREBY) & self._would & self._after(self._speaker, 5))
        writes = prose.any_in(cue(Cue.WRITE) & self._by_speaker)
        you = prose.holds(Cue.YOU) & (prose.holds(Cue.WOULD, Cue.MUST) | prose.any_in(prose.ending == Ending.QUESTION))
        return petitions, petitions | asks | grateful, prose.holds(Cue.HEREBY) | prose.any_in(verb) | writes | you


def _reached(marked: Bools, steps: Ints, room: Ints) -> Bools:
    """The items that lie one of those steps from a marked one, which has room for only so long a step."""
    origins, reached = marked.nonzero()[0][:, None], np.zeros(len(marked), bool)
    reached[(origins + steps)[np.abs(steps) <= room[origins]]] = True
    return reached
