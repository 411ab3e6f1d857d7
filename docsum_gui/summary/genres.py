"""Tells what kind of document a part is, from its cue words and its outline. The rules are set, not learned."""

import numpy as np

from docsum_gui.core.cues import SECTION_NAMES, Cue, among
from docsum_gui.core.genre import Genre
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.prose import Prose, ends_of, flattened, next_of

# Groups of cues, each with the share of the sentences beyond which it counts for no more. Another text may be full of
# one group, as a survey is of respondents, but a legal paper has many.
LEGAL_WORDS = {
    **dict.fromkeys([(Cue.COURT,), (Cue.PARTY,), (Cue.APPEAL,), (Cue.JUDGMENT, Cue.MOTION)], 0.06),
    **dict.fromkeys([(Cue.STATUTE,), (Cue.CASE,), (Cue.HELD, Cue.HOLD), (Cue.WHETHER,), (Cue.ARGUE,)], 0.03),
    (Cue.AFFIRM, Cue.AFFIRMED, Cue.GRANTED): 0.03,
}
# Shares of the sentences
LEGAL = 0.175  # summed over those groups: nearly every judgment has more, and one other text in 200
LITIGIOUS = 0.05  # name a party or an appeal or cite a case, which a history or a news report of a case seldom does
IN_COURT = 0.06  # name a court, a party or a case; philosophy too has its judgments, cases and appeals
CITING = 0.06  # cite a case; it is one more such group
OBLIGING = 0.25  # say "shall" or "must"; judgments that quote a statute stay well below it
PERSONAL = 0.15  # say "you" or "my", in a letter
SCHOLARLY = 0.02  # say "et al." or "this study"
MAX_LETTER = 90  # sentences: three or four pages
MAX_SHORT = 20  # sentences: under a page


def detect_genre(prose: Prose, statements: Statements) -> Genre:
    def share(*cues: Cue) -> float:
        return float(prose.holds(*cues).mean())

    count = prose.sentence_count
    cites = float(statements.cites_a_case.mean())
    legal = sum(min(share(*cues), most) for cues, most in LEGAL_WORDS.items()) + min(cites, CITING)
    _, close = ends_of(count)
    # Where several judges speak, the order may end any one's opinion.
    gives_order = statements.decrees[close].any() or np.any(statements.votes & prose.holds(Cue.APPEAL))
    concurs = count <= MAX_SHORT and share(Cue.COURT) >= PERSONAL and statements.personal.any()
    in_court = gives_order or share(Cue.COURT, Cue.PARTY) + cites >= IN_COURT
    is_legal = in_court and legal >= (LEGAL / 2 if gives_order or concurs else LEGAL)
    obliging = share(Cue.SHALL) if is_legal else share(Cue.SHALL, Cue.MUST)
    if obliging >= OBLIGING and not statements.petitions.any() and share(Cue.YOU, Cue.MY) < PERSONAL:
        return Genre.RULES
    if is_legal and _is_motion(prose, statements):
        return Genre.REQUEST
    if is_legal and (
        concurs or np.any(statements.holds | statements.orders) or share(Cue.PARTY, Cue.APPEAL) + cites >= LITIGIOUS
    ):
        return Genre.JUDGMENT
    is_article = _is_article(prose)
    if count <= MAX_LETTER and not is_article and _is_letter(prose, statements, share(Cue.YOU, Cue.MY)):
        return Genre.REQUEST
    return Genre.ARTICLE if is_article else Genre.SHORT if count <= MAX_SHORT else Genre.CHAPTER


def _is_motion(prose: Prose, statements: Statements) -> bool:
    """A legal paper that asks more than it decides, or that ends by asking: it may quote what courts have held."""
    opening, close = ends_of(prose.sentence_count)
    urges = statements.proposes & prose.holds(Cue.MOTION) & ~statements.personal
    asks = statements.petitions | (statements.requests | urges) & (opening | close)
    decides = statements.holds | statements.opines | statements.orders & ~urges
    return bool(asks.sum() > decides.sum() or (statements.petitions[close].any() and not decides[close].any()))


def _is_letter(prose: Prose, statements: Statements, personal: float) -> bool:
    """It addresses someone, and asks or thanks near one of its ends."""
    courteous = prose.holds(Cue.THANKS, Cue.HEREBY)
    asks = statements.requests | statements.bids & prose.holds(Cue.YOU, Cue.MY) & statements.personal
    signs = int(asks.any()) + int(courteous[:2].any() or courteous[-4:].any()) + (personal >= PERSONAL)
    return signs > 1 or bool(statements.petitions.any())


def _is_article(prose: Prose) -> bool:
    """It has an abstract or an article's headings, or it cites and speaks of itself as articles do."""
    document = prose.document
    cues = prose.words.cue[flattened([heading.words for heading in document.headings])[0]]
    sections = len(np.unique(cues[among(cues, SECTION_NAMES)]))
    scholarly = (prose.cue == Cue.ET_AL) | (prose.has_cue(Cue.THIS, Cue.PRESENT) & next_of(prose.cue == Cue.STUDY))
    return bool(document.abstract) or sections > 1 or scholarly.sum() >= max(SCHOLARLY * prose.sentence_count, 2)
