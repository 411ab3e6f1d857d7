"""Keywords (Chen and Bloomberg) and key phrases (Kupiec, Pedersen and Chen)."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Span
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.summary.characters import HIRAGANA, Characters
from docsum_gui.summary.curves import Features, shipped_curves
from docsum_gui.summary.prose import Prose, next_of, places_in, previous_of
from docsum_gui.summary.stopwords import FUNCTION_CUES, is_listed

DOUBTFUL = -1  # log odds of being a stop word, above which a term is not shown as a keyword or in a phrase
KEYWORDS = 10
KEYPHRASES = 10
FEW_KEYPHRASES = 5  # words may meet twice by chance, so such phrases only make up this number
# Log odds of naming a subject, from which a run is shown. With text the idle words are known, and few runs are poor.
SUBJECT = {"image": 0.8, "text": -0.5}
MAX_PHRASE_WORDS = 4
MIN_WIDTH = 1.7  # x-heights; what is narrower is a single letter
SAME_WIDTH = 0.04  # prints of one word differ by less than this share
VOTERS = 9  # occurrences of a phrase that settle its spelling, since any one may be misread
MIN_STANDING_ALONE = 0.2  # of a phrase's occurrences; with fewer it is a piece of longer phrases
# Words that every article uses about itself, and that so name no subject.
NO_SUBJECT = (
    *FUNCTION_CUES,
    *(Cue.FIGURE, Cue.TABLE, Cue.ABBREVIATION, Cue.INITIAL, Cue.APPENDIX, Cue.RESULTS),
    *(Cue.STUDY, Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.SIGNIFICANT),
    *(Cue.YOU, Cue.MY, Cue.WOULD, Cue.MUST, Cue.SHALL, Cue.WHETHER, Cue.BECAUSE, Cue.HEREBY, Cue.HELD, Cue.ARGUE),
)
# They point to something in the text, or count it, and do not name it.
POINTER = re.compile(
    "following|preceding|previous|next|present|given|certain|different|various|similar|further|first|second|third|last"
    "|three|four|five|six|ten|recent|latter|former"
)


@dataclass(frozen=True)
class Phrase:
    places: Ints  # a row to an occurrence, in reading order: the head and the tail of each word, alike if it is whole
    best: int  # the occurrence to show

    @property
    def count(self) -> int:
        return len(self.places)

    @property
    def words(self) -> Span:
        halves = self.places[self.best]
        return halves[np.diff(halves, prepend=-1) != 0]


def spelled_once(phrases: Sequence[Phrase], transcript: Transcript) -> tuple[Phrase, ...]:
    """Join the phrases that differ only in case or inflection, and drop those whose spelling shows an idle word."""
    from docsum_gui.pages.text.terms import stems  # ranking itself needs no stemmer

    def cores_of(place: Ints) -> list[str]:
        halves = place.reshape(-1, 2).tolist()
        return ["".join(word_form(transcript.text[row]).core for row in dict.fromkeys(word)) for word in halves]

    joined: dict[object, Phrase] = {}
    for index, phrase in enumerate(phrases):
        spellings = [cores for cores in map(cores_of, phrase.places[:VOTERS]) if all(cores)]
        if 2 * sum(any(map(is_idle, cores)) for cores in spellings) > len(spellings):
            continue
        readings = Counter(tuple(stems(cores)) for cores in spellings)
        key = max(readings, key=readings.__getitem__, default=index)
        if first := joined.get(key):
            places = np.concatenate([first.places, phrase.places])
            order = np.argsort(places[:, 0])
            phrase = Phrase(places[order], int(np.argmax(order == first.best)))
        joined[key] = phrase
    return tuple(sorted(joined.values(), key=lambda phrase: -phrase.count))


def is_idle(word: str) -> bool:
    """Whether a word has no place in the name of a subject. With a capital it may be a name: "First Amendment"."""
    return (word.islower() and (is_listed(word) or bool(POINTER.fullmatch(word)))) or bool(HIRAGANA.fullmatch(word))


def subject_terms(prose: Prose, stop: Bools) -> Bools:
    """The terms that could name a subject."""
    return ~stop & ~prose.is_number & (prose.width >= MIN_WIDTH) & (prose.by_term(prose.has_cue(*NO_SUBJECT)) < 0.5)


def keyword_terms(prose: Prose, subject: Bools, count: int = KEYWORDS) -> Ints:
    """The most frequent, and the wider on a tie."""
    terms = np.flatnonzero(subject & (prose.frequency > 1))
    return terms[np.lexsort((-prose.width[terms], -prose.frequency[terms]))[:count]]


def find_keywords(prose: Prose, stop_odds: Floats) -> tuple[Phrase, ...]:
    subject = subject_terms(prose, stop_odds > DOUBTFUL)
    return tuple(_phrase(prose, np.flatnonzero(prose.term == term), 1) for term in keyword_terms(prose, subject))


def find_keyphrases(prose: Prose, stop_odds: Floats) -> tuple[Phrase, ...]:
    """Runs of two or more content words between stop words or punctuation that name a subject, the most frequent first.

    A run is also counted where it is part of a longer one. One that mostly repeats a better phrase is left out.
    """
    if prose.characters:
        return _character_phrases(prose.characters)
    if not (runs := candidate_runs(prose, stop_odds)):
        return ()
    is_subject = shipped_curves("phrases")(run_features(prose, stop_odds, runs)) > SUBJECT[prose.document.layout.route]
    is_subject |= prose.script == "Kore"  # no small word stands beside its subjects
    taken = np.zeros(len(prose.term), bool)
    phrases: list[Phrase] = []
    shown: list[Ints] = []
    for starts, size in sorted(compress(runs, is_subject), key=lambda run: (-len(run[0]), -run[1], run[0][0])):
        if len(phrases) >= (KEYPHRASES if len(starts) > 2 else FEW_KEYPHRASES):
            break
        places = starts[:, None] + np.arange(size)
        terms = prose.term[places[0]]
        overlaps = np.mean(taken[places].sum(axis=1) > size // 3) > 0.5
        if (
            overlaps
            or _is_idle_run(prose, places[0])
            or _is_citation(prose, places)
            or any(_look_alike(prose, terms, other) for other in shown)
        ):
            continue
        taken[places] = True
        shown.append(terms)
        phrases.append(_phrase(prose, starts, size))
    return tuple(phrases)


def _character_phrases(characters: Characters) -> tuple[Phrase, ...]:
    """The runs that cover most of a text without spaces, less those that mostly lie within a better one."""
    taken, phrases = np.zeros(len(characters.rows), bool), list[Phrase]()
    for places in characters.runs():
        if taken[places].any(axis=1).mean() < 0.5 and len(phrases) < (
            KEYPHRASES if len(places) > 2 else FEW_KEYPHRASES
        ):
            taken[places] = True
            phrases.append(Phrase(characters.rows[places].repeat(2, axis=1), 0))
    return tuple(phrases)


def _is_idle_run(prose: Prose, place: Ints) -> bool:
    return prose.has_text and any(
        is_idle(word_form(prose.document.layout.spelling(row)).core) for row in prose.rows[place]
    )


def _is_citation(prose: Prose, places: Ints) -> bool:
    """Names, mostly followed by a year or "et al."; or words that open a bracket before a page number."""
    following = np.minimum(places[:, -1:] + (1, 2), len(prose.term) - 1)
    dated = (prose.opening[following[:, 0]] == Opening.DIGIT) | (prose.cue[following[:, 1]] == Cue.ET_AL)
    paged = (prose.opening[places[:, 0]] == Opening.BRACKET) & (prose.opening[following] == Opening.DIGIT).any(axis=1)
    return bool(np.mean(dated & (prose.opening[places[:, -1]] == Opening.CAPITAL) | paged) > 0.5)


def _look_alike(prose: Prose, terms: Ints, others: Ints) -> bool:
    """On pixels one word may fall into two classes, and its phrase would then be listed twice."""
    if prose.has_text or len(terms) != len(others) or np.count_nonzero(terms != others) > 1:
        return False
    return bool((np.abs(prose.width[terms] - prose.width[others]) <= SAME_WIDTH * prose.width[others]).all())


def candidate_runs(prose: Prose, stop_odds: Floats) -> list[tuple[Ints, int]]:
    """The commonest runs of each size: where each starts, and its size."""
    content = subject_terms(prose, stop_odds > DOUBTFUL)[prose.term]
    linked = content & next_of(content) & prose.unpunctuated
    before, after = places_in(np.cumsum(~previous_of(linked)))
    starts, kinds, found = np.arange(len(content)), prose.term, []
    for size in range(2, MAX_PHRASE_WORDS + 1):
        fits = after[starts] >= size - 1
        starts = starts[fits]
        _, kinds = np.unique(kinds[fits] * prose.term_count + prose.term[starts + size - 1], return_inverse=True)
        counts = np.bincount(kinds)
        alone = np.bincount(kinds, (before[starts] == 0) & (after[starts] == size - 1))
        counts[alone < MIN_STANDING_ALONE * counts] = 0
        commonest = np.argsort(-counts, kind="stable")[: 2 * KEYPHRASES]
        found += [(starts[kinds == kind], size) for kind in commonest if counts[kind] > 1]
    return found


def run_features(prose: Prose, stop_odds: Floats, runs: Sequence[tuple[Ints, int]]) -> Features:
    """What tells a noun phrase that names a subject from "denoted by" or "following result": the company it keeps.

    Each sign is taken where the run stands, and wherever its first and its last word do.
    """
    count, size = np.array([(len(starts), size) for starts, size in runs]).T
    first, run = np.concatenate([starts for starts, _ in runs]), np.repeat(np.arange(len(runs)), count)
    last, one = first + size[run] - 1, np.cumsum(count) - 1
    stop, the, joined = (stop_odds > 0)[prose.term], prose.has_cue(Cue.THE), previous_of(prose.unpunctuated)
    before = {"the": the, "a function word": prose.has_cue(Cue.FUNCTION), "a stop word": stop}
    before = {f"after {name}": previous_of(words) & joined for name, words in before.items()}
    before |= {"capital": (prose.opening != Opening.LOWER) & (prose.place > 0), "opens": ~joined}
    after = {"the": the, "a function word": prose.has_cue(Cue.FUNCTION, Cue.WAS), "a stop word": stop}
    after = {f"before {name}": next_of(words) & prose.unpunctuated for name, words in after.items()}
    after |= {"closes": ~prose.unpunctuated}
    features: Features = {"count": np.log(count), "size": size, "text": np.full(len(runs), np.log(len(stop)))}
    for signs, places in (before, first), (after, last):
        features |= {name: np.bincount(run, words[places]) / count for name, words in signs.items()}
    shares = {name: prose.by_term(words) for name, words in (before | after).items()}
    shares |= {"stop word": np.clip(stop_odds, -8, 0), "width": prose.width, "cue": prose.by_term(prose.cue > 0)}
    for end, terms in ("first", prose.term[first[one]]), ("last", prose.term[last[one]]):
        features |= {f"{end} word: {name}": share[terms] for name, share in shares.items()}
        features[f"{end} word: in the run"] = count / prose.frequency[terms]
    return features


def _phrase(prose: Prose, starts: Ints, size: int) -> Phrase:
    """It is shown where it is unbroken, and has no punctuation or sentence's capital if that can be had."""
    places = starts[:, None] + np.arange(size)
    rows, tails = prose.rows[places], prose.tails[places]
    blemishes = (
        2 * (rows != tails).sum(axis=1)
        + ~prose.unpunctuated[places[:, -1]]
        + (prose.opening[starts] == Opening.BRACKET)
        + (prose.place[starts] == 0)
    )
    return Phrase(np.stack([rows, tails], axis=2).reshape(len(starts), -1), int(blemishes.argmin()))
