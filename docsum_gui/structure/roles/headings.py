"""Heading words are cut into headings, and each is given its level."""

import re
from collections import Counter

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import FUNCTION_WORDS, SECTION_NAMES, Cue, among
from docsum_gui.core.document import Heading, Role
from docsum_gui.core.scripts import LATIN
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import LARGER, Leaves
from docsum_gui.structure.roles.caseless import with_caseless_text
from docsum_gui.structure.sentences.flow import Flow
from docsum_gui.structure.titles.keywords import DIVISION, long_words

DEEPEST = 3  # levels; deeper ones cannot be told apart by style
RECURRING = 3  # lines with the same words, from which they are a banner or a label
LARGE = 1.27  # times the text's x-height; a running head is smaller
FEWEST_NUMBERED = 2  # headings such as "2.1", from which numbers decide the levels
LESSER = 0.7  # by which a style's prominence differs from another's, if it is of another level
LONGEST = 7  # lines of one heading
FARTHEST_TEXT = 30  # lines from a heading with no number to its first paragraph; a small table may come between
SUBSECTION = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-Z][A-Za-z]{2}")
NO_HEADING = re.compile(
    r"[•$#>].*|.*(?:[=@{}]|\w\([a-z\d]+\W|www\.).*|mrs?\.|dear .*[:,]|.*\bcont(?:inue|')d\b(?: (?:from|on)\b.*|\W*)"
    r"|(?:top )?secret|confidential|(?:un|de)classified|restricted(?: data)?|page \d+|note|caution|warning|attest:"
    r"|[\d. ]*(?:proof|theorem|lemma|corollary|proposition|remark|q\.?e\.?d)\b(?:[\W\d]*(?:\(.*)?| of \w+ \d.*)"
    r"|(?:definition|example) \d.*|[IVX]+\W*",
    re.IGNORECASE,
)
# Ways to number a heading, from the highest rank down.
NUMBERINGS = re.compile(
    r"(?P<division>(?i:article|art\.|part|title|chapter|appendix|annex|schedule) (?:\d+|[IVXLl1]+|[A-Z])\b)"
    r"|(?P<roman>[IVX]+(?:\.|(?= [A-Z]{2})))|(?P<letter>[A-H]\. )"
    r"|(?P<decimal>(?i:section |sec\. |§ ?)?(?:\d{1,3}|[A-Z](?=\.\d))(?P<more>(?:[.,]\d{1,3})*)[.,:]?(?: |$))"
    r"|(?P<bracketed>\(?\w{1,3}\))"
)
RANKS = {"division": 1, "roman": 2, "letter": 3, "decimal": 4, "bracketed": 9}  # "2.1" is one below "2"
NUMBER_WIDTHS = (2.0, 3.7)  # x-heights that part "2" from "2.1", and that from "2.1.1"
# How far apart two headings may be, and still have one style: in log size, bold, italic, capitals, run-in, centred.
TOLERANCES = np.array([0.08, 0.55, 0.55, 0.6, 0.5, 1.5])
EXACTLY = np.array([0.4, 1, 1, 1, 1, 1])  # a text layer gives sizes without noise
PROMINENCE = np.array([8, 0.8, -0.3, 1, -1.5, 0.5])


def heading_runs(flow: Flow, headed: Bools, outright: Bools) -> tuple[Ints, Runs]:
    """The places of the heading words in the flow, and the headings that they make. Some lines are so `outright`."""
    lines, font, places = flow.lines, flow.segments.font, np.flatnonzero(headed)
    parts = Runs.of(lines.runs.index[places])
    line = lines.runs.index[places[parts.first]]
    style, opening, last = _styles(flow, places, parts)[:, :4], flow.opening[places[parts.first]], lines.last[line]
    restyled = (np.abs(style - shifted(style, -1)) > 1.2 * TOLERANCES[:4]).any(axis=1)
    with_next_word = lines.x1 - lines.x0 + shifted(lines.words.box[lines.first, 2] - lines.x0, 1)
    had_room = (with_next_word < 0.7 * font.measure) & (np.abs(flow.line_breaks["step in"]) < 0.5)
    spaced = shifted(lines.baseline, 1) - lines.baseline > 1.3 * font.pitch * (lines.size / font.size).clip(1)
    numbered = opening[:, Opening.DIGIT] > 0.5
    unfinished = among(lines.words.cue[last], FUNCTION_WORDS)
    unfinished |= lines.words.ending[last, Ending.COMMA : Ending.BRACKET].sum(axis=1) > 0.5
    goes_on = flow.segments.in_side_block[flow.places[line]] | (shifted(unfinished, -1) & ~restyled)
    goes_on &= ~flow.segments.blocks.opens[flow.places[line]]
    texts = list(map(flow.segments.spelled, flow.places[line].tolist()))
    labels = np.array([bool(DIVISION.fullmatch(text)) for text in texts], bool)
    goes_on |= (shifted(labels, -1) & ~numbered) | (opening[:, Opening.LOWER] > 0.5)  # as under "Article IV"
    shouted = np.array([len(text) > 3 and sum(map(str.islower, text)) < 2 for text in texts], bool)
    restyled |= shifted(shouted, -1) & (opening[:, Opening.CAPITAL] > 0.5) & ~shouted
    fresh = (restyled | (had_room | spaced)[line - 1] | numbered) & ~goes_on
    opens = np.diff(places, prepend=-2) > 1
    opens[parts.first] |= np.where(outright[line], fresh, shifted(outright[line], -1))
    return places, Runs(opens)


def with_sound_headings(leaves: Leaves, roles: Ints) -> Ints:
    """The roles, with a heading for each display line in the body that is numbered as one, and none that is false."""
    roles = with_caseless_text(leaves, roles)
    lines, blocks, body = leaves.lines, leaves.segments.blocks, np.flatnonzero(roles == Role.BODY)
    marked = (
        leaves.display
        & ((lines.bold > 0.5) | leaves.capitals | (leaves.scale > LARGER))
        & (roles != Role.TITLE)
        & ~leaves.in_contents
    )
    asked = np.flatnonzero((roles == Role.HEADING) | marked | (leaves.running & leaves.worded)).tolist()
    texts = dict(zip(asked, map(leaves.segments.spelled, asked), strict=True))
    numbered, place = np.zeros(len(lines), bool), np.arange(len(lines))
    numbered[asked] = [bool(DIVISION.fullmatch(text) or SUBSECTION.match(text)) for text in texts.values()]
    numbered &= marked & (place < body.max(initial=0)) & (place >= body.min(initial=len(lines)) - 3)
    headings = (roles == Role.HEADING) | numbered
    headings |= marked & (blocks.any(headings) & (blocks.mean(marked) == 1) & (blocks.lengths <= LONGEST))[blocks.index]
    runs = Runs.of(headings)
    heads_text = np.searchsorted(body, runs.last + FARTHEST_TEXT) > np.searchsorted(body, runs.last)
    small = (lines.words.opening[lines.first, Opening.LOWER] > 0.9) & ~lines.words.caseless[lines.first]
    afresh = ~(small & ~leaves.display) & (leaves.segments.labels == Cue.NONE)
    sound = runs.any(leaves.worded) & heads_text & afresh[runs.first]
    sound = (sound | runs.any(numbered))[runs.index]
    sound[asked] &= ~_are_notices(leaves, texts, (runs.lengths == 1)[runs.index]) | numbered[asked]
    return np.where(headings, np.where(sound, Role.HEADING, Role.UNKNOWN), roles)


def _are_notices(leaves: Leaves, texts: dict[int, str], alone: Bools) -> Bools:
    """Which of those lines are a label or a formula by their spelling, or recur as a banner or a running head does."""
    lines, words, own = leaves.lines, leaves.lines.words, np.array(list(texts), int)
    sayings = [
        " ".join(long_words(text)) or words.term[leaves.segments.rows_of(line)].tobytes()
        for line, text in texts.items()
    ]
    counts, named = Counter(sayings), lines.mean(among(words.cue, SECTION_NAMES | {Cue.SUMMARY}))[own] > 0
    named |= (words.opening[lines.first[own], Opening.DIGIT] > 0.5) & (leaves.depths[0][own] > 0.5)
    recurs, large = np.array([counts[saying] >= RECURRING for saying in sayings], bool), leaves.scale[own] > LARGE
    # A blot or a formula's tall signs are measured as large type, and spell no word.
    blot = (lines.runs.lengths == 1) | (leaves.openings[:, : Opening.DIGIT].sum(axis=1) < 0.45)
    blot = blot[own] & np.array([not long_words(text) for text in texts.values()], bool)
    blot &= bool(leaves.segments.layout.display_text) and words.main_script(lines.first) == LATIN
    said = np.array([bool(NO_HEADING.fullmatch(text)) for text in texts.values()], bool)
    return (np.where(large, blot, recurs) & alone[own] & ~named) | said


def with_levels(flow: Flow, places: Ints, runs: Runs) -> tuple[Heading, ...]:
    """The headings, with levels from their numbers if they have any, and else from the prominence of each style."""
    if not len(runs):
        return ()
    styles = _styles(flow, places, runs)
    numbers = _number_ranks(flow, places, runs, styles[:, 4] > 0.5)
    numbered = (numbers > 0).mean() > 0.3 or (numbers == RANKS["decimal"] + 1).sum() >= FEWEST_NUMBERED
    ranks = _ranks_by_number(numbers, styles) if numbered else _ranks_by_style(flow, places, runs, styles)
    above: list[int] = []
    levels = []
    for rank in ranks.tolist():
        above = [*(other for other in above if other < rank), rank]
        levels.append(min(len(above), DEEPEST))
    return tuple(map(Heading, runs.split(flow.rows[places]), levels))


def _number_ranks(flow: Flow, places: Ints, runs: Runs, run_in: Bools) -> Ints:
    """The rank of each heading's number, or 0 if it has none. One that is not spelled is judged by its width."""
    layout, firsts, figure = flow.segments.layout, places[runs.first], flow.opening[:, Opening.DIGIT] > 0.5
    depths = np.searchsorted(NUMBER_WIDTHS, flow.width[firsts])
    if (mislead := run_in & figure[firsts]).any():  # "10." is as wide as "1.1"
        depths[mislead] = np.median(depths[mislead])
    ranks = figure[firsts] * (RANKS["decimal"] + depths)
    ranks[run_in & ~figure[firsts] & shifted(figure, 1)[firsts]] = RANKS["decimal"]  # "Section 3."
    for heading, place in enumerate(firsts.tolist()):
        if layout.spelling(flow.rows[place]):
            number = NUMBERINGS.match(" ".join(map(layout.spelling, flow.rows[place : place + 2].tolist())))
            ranks[heading] = (
                RANKS[str(number.lastgroup)] + len(re.findall(r"[.,]", number["more"] or "")) if number else 0
            )
    if RANKS["roman"] not in ranks and RANKS["decimal"] in ranks[: np.argmax(ranks == RANKS["letter"])]:
        ranks[ranks == RANKS["letter"]] = RANKS["bracketed"] - 1
    return ranks


def _ranks_by_number(ranks: Ints, styles: Floats) -> Ints:
    """One with no number takes the rank of the numbered ones that it looks like, or goes above or below them all."""
    size, prominence, second = styles[:, 0], styles @ PROMINENCE, ranks == RANKS["decimal"] + 1
    if second.any():  # "1." in lesser type than "1.1" only numbers an item
        lesser = (size < np.median(size[second]) - TOLERANCES[0]) & (prominence < np.median(prominence[second]))
        ranks = np.where((ranks == RANKS["decimal"]) & lesser, RANKS["bracketed"], ranks)
    known = np.unique(ranks[ranks > 0])
    usual = np.array([np.median(prominence[ranks == rank]) for rank in known])
    alike = known[np.abs(prominence[:, None] - usual).argmin(axis=1)]
    above = (prominence > usual.max() + LESSER) & (known[0] >= RANKS["letter"])
    above &= (np.abs(prominence[:, None] - prominence[above]) < LESSER).sum(axis=1) > 1  # one alone is a stray
    below = (prominence < usual.min() - LESSER) | (RANKS["decimal"] < known[0] < RANKS["bracketed"])  # as under "2.1"
    return np.select([ranks > 0, below, above], [ranks, known[-1] + 1, 0], alike)


def _ranks_by_style(flow: Flow, places: Ints, runs: Runs, styles: Floats) -> Ints:
    group = _groups(styles / (TOLERANCES if flow.segments.layout.route == "image" else TOLERANCES * EXACTLY))
    counts, cue = np.bincount(group), flow.lines.words.cue[flow.rows[places]]
    named = (runs.sum(among(cue, SECTION_NAMES)) > 0) & (runs.lengths <= 4)
    prominence = np.bincount(group, styles @ PROMINENCE + named) / counts
    # A style that is used once makes no level of its own.
    ladder = prominence[(counts > 1) | (counts.max() == 1)]
    level = 1 + (ladder > prominence[:, None] + (0.5 if flow.segments.layout.route == "image" else 0.2)).sum(axis=1)
    level[np.bincount(group, named) > counts / 2] = 1
    # A heading straight after another is its first part, and so are all in its style.
    over = np.flatnonzero(places[runs.first[1:]] == places[runs.last[:-1]] + 1)
    for upper, lower in zip(group[over], group[over + 1], strict=True):
        if prominence[upper] > prominence[lower]:
            level[lower] = max(level[lower], level[upper] + 1)
    if ((group[over] == group[over + 1]) & named[over] & ~named[over + 1]).sum() > 1:
        return level[group] + (~named & (level[group] == 1))  # the two styles differ in a way that was not seen
    return level[group]


def _styles(flow: Flow, places: Ints, runs: Runs) -> Floats:
    words, rows, lines = flow.lines.words, flow.rows[places], flow.lines
    lettered = flow.width[places].clip(0.1) * (flow.opening[places, : Opening.DIGIT].sum(axis=1) + 0.01)
    looks = [
        np.log(words.size[rows].clip(0.1)),
        words.bold[rows],
        words.italic[rows],
        flow.opening[places, Opening.CAPITALS],
    ]
    line = lines.runs.index[places[runs.last]]
    run_in = places[runs.last] != lines.runs.last[line]
    centred = (lines.x0 - shifted(lines.x0, 1))[line] > 6 * flow.segments.font.size
    return np.column_stack([runs.mean(np.column_stack(looks), lettered), run_in, centred])


def _groups(scaled: Floats) -> Ints:
    """Gather the headings round the most typical of those that are left."""
    group = np.full(len(scaled), -1)
    while len(left := np.flatnonzero(group < 0)):
        sample = left[:: 1 + len(left) // 50]
        near = np.abs(scaled[sample, None] - scaled[left]).max(axis=2) < 1
        group[left[near[near.sum(axis=1).argmax()]]] = group.max() + 1
    return group
