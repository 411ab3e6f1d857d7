"""Examples become a model: afresh, or by moving an existing one as far as they allow."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from docsum_gui.core.errors import TrainingError
from docsum_gui.core.genre import Genre
from docsum_gui.core.layout import Route
from docsum_gui.core.words import Bools, Floats
from docsum_gui.summary.curves import NO_CURVES, Curves, Features
from docsum_gui.summary.models import ROLES, ROUTES, Model, Parameters, learned_as
from docsum_gui.training.alignment import INCOMPLETE_MATCH
from docsum_gui.training.examples import Example
from docsum_gui.training.regression import Choices, adapt_ranking, count_curves, fit_curves, fit_ranking, stacked

MIN_MATCHES = 12  # sentences; about three abstracts' worth
MIN_OF_GENRE = 10  # documents, for a genre to get curves of its own
MAX_ROWS = 60_000  # of each outcome in a regression on terms or pairs: beyond it, they are thinned
# The sentences' credit, and how stiff the curves are, were found by cross-validation.
JOINED = 0.4  # of a direct match's credit, for each sentence of a join
NEAR_MISS = (0.25, 0.6)  # overlaps between which a sentence goes from no credit for coming close to all
ARTICLE_CREDIT = (1.0, 1.5, 1.0)  # for each match; and in all for near misses, and for the wording that is carried
OTHER_CREDIT = (0.3, 1.5, 6.0)  # a syllabus or a chapter's summary borrows phrases more than sentences
REJECTION = 1.0  # log odds by which a rejected sentence should stay clear of the picks
STIFFNESS = 3.0  # times the square root of the credit
TERM_STIFFNESS = 20.0
GENRE_STIFFNESS = 300.0  # of a genre's curves, against those of all genres together
ROLE_FEATURES = (
    *("position", "sections before", "sections after", "place in section", "before in paragraph", "ends introduction"),
    *("methods", "results", "discussion", "conclusion", "speaks of itself", "announces", "presents", "claims"),
    *("suggests", "significant", "sums up", "names results", "past tense", "numbers", "cites", "supposes"),
    *("points to a figure", "opens with we", "first mentions", "like opening", "like close"),
)
UNTRAINED = Parameters(NO_CURVES)


def train(examples: Sequence[Example], kind: str) -> Model:
    require_matches(examples)
    routes = {route: fit(examples, kind, route) for route in ROUTES}
    return Model(kind, len(examples), routes, frozenset(example.fingerprint for example in examples))


def train_from(examples: Sequence[Example], start: Model) -> Model:
    """Adapt a model. One pair is enough, since little evidence moves it little."""
    require_matches(examples, 1)
    routes = {route: adapt(examples, start, route) for route in ROUTES}
    return Model(start.kind, len(examples), routes, start.seen | {example.fingerprint for example in examples})


def require_matches(examples: Sequence[Example], least: int = MIN_MATCHES) -> None:
    if not examples:
        raise TrainingError(
            "There are no usable pairs. Each document needs NAME.summary.txt or NAME.labels.json beside it"
        )
    if (matches := sum(int(example.picked.sum()) for example in examples)) < least:
        raise TrainingError(
            f"Too few matches to learn from: the documents' sentences that match a summary or a mark number {matches}, "
            f"and at least {least} are needed. Add pairs, or use summaries that keep closer to their documents"
        )


def fit(examples: Sequence[Example], kind: str, route: Route) -> Parameters:
    """`sections` is fitted on all genres together, and then moved towards each that has enough documents."""
    if kind != "sections":
        features = [example.views[route].evidence[kind].sentences for example in examples]
        return Parameters(count_curves(features, [example.picked * example.weight for example in examples]))
    stiffness = STIFFNESS * np.sqrt(1 + sum(_credit(example, route).sum() for example in examples))
    general = _fit_sections(examples, route, UNTRAINED, stiffness)
    genres = {
        genre: _fit_sections(own, route, general, GENRE_STIFFNESS)
        for genre, own in _by_genre(examples, route).items()
        if MIN_OF_GENRE <= len(own) <= len(examples) - MIN_OF_GENRE
    }
    return replace(general, genres=genres, roles=_fit_roles(_by_genre(examples, route)[Genre.ARTICLE], route))


def adapt(examples: Sequence[Example], start: Model, route: Route) -> Parameters:
    """Move the curves of the sentences alone, and only for the genres that the examples have."""
    parameters = start.routes[route]

    def moved(own: Sequence[Example], before: Parameters) -> Parameters:
        features = [example.views[route].evidence[start.kind].features(before) for example in own]
        return replace(before, sentences=adapt_ranking(_choices(own, route, features), before.sentences))

    if start.kind != "sections":
        return moved(examples, parameters) if examples else parameters
    plain = replace(parameters, genres={}, roles=())
    genres = {
        genre: moved(own, parameters.genres.get(genre, plain)) for genre, own in _by_genre(examples, route).items()
    }
    return replace(parameters, genres={**parameters.genres, **genres})


def _by_genre(examples: Sequence[Example], route: Route) -> dict[Genre, list[Example]]:
    genres = defaultdict(list)
    for example in examples:
        genres[learned_as(example.views[route].sections.genre)].append(example)
    return genres


def _fit_sections(examples: Sequence[Example], route: Route, start: Parameters, stiffness: float) -> Parameters:
    views = [example.views[route] for example in examples]
    evidence = [view.sections for view in views]
    terms = _thinned_fit((one.terms for one in evidence), [view.summary_terms for view in views], start.terms)
    features = [one.features(Parameters(NO_CURVES, terms)) for one in evidence]
    sentences = fit_ranking(_choices(examples, route, features), stiffness, start.sentences)
    of_pairs = (
        one.pairs.features(terms(one.terms), sentences(own)) for one, own in zip(evidence, features, strict=True)
    )
    pairs = _thinned_fit(of_pairs, [view.summary_pairs for view in views], start.pairs)
    return Parameters(sentences, terms, pairs)


def _fit_roles(articles: Sequence[Example], route: Route) -> tuple[Curves, ...]:
    """A regression for each role. A sentence that is like one of the abstract is taken to have that one's role."""
    rows, roles = [], []
    for example in articles:
        if example.roles is not None:
            alike, features = example.overlap >= INCOMPLETE_MATCH, example.views[route].sections.sentences
            rows.append({name: features[name][alike] for name in ROLE_FEATURES})
            roles.append(example.roles[alike])
    if len(rows) < MIN_OF_GENRE or not len(role := np.concatenate(roles)):
        return ()
    return tuple(fit_curves(stacked(rows), 1.0 * (role == own), TERM_STIFFNESS) for own in range(len(ROLES)))


def _choices(examples: Sequence[Example], route: Route, features: Sequence[Features]) -> Choices:
    """The sets of sentences that were chosen among. A reader pins among those that are not picks yet, so the picks
    that were left standing are a set of their own."""
    rows, credits, offsets = [], [], []
    for example, own in zip(examples, features, strict=True):
        credit, index = _credit(example, route), np.arange(len(example.overlap))
        left = np.isin(index, example.left)
        for among in ~left, left | (credit == 0) & left.any():
            if among.any():
                rows.append(own if among.all() else {name: values[among] for name, values in own.items()})
                credits.append(credit[among])
                offsets.append(REJECTION * np.isin(index[among], example.rejected))
    choice = np.repeat(np.arange(len(credits)), list(map(len, credits)))
    return Choices(stacked(rows), np.concatenate(credits), np.concatenate(offsets), choice)


def _credit(example: Example, route: Route) -> Floats:
    """What each sentence is worth as a pick: by matching the summary, coming close, and carrying its wording."""
    matched = JOINED * example.picked
    matched[example.direct] = 1
    if example.is_marked:
        return matched * example.weight
    near, carried = np.interp(example.overlap, NEAR_MISS, (0, 1)), example.tokens.carried**2
    weights = ARTICLE_CREDIT if example.views[route].sections.genre is Genre.ARTICLE else OTHER_CREDIT
    return np.array(weights) @ [matched, near / max(near.sum(), 2), carried / max(carried.sum(), 1e-3)]


def _thinned_fit(features: Iterable[Features], wanted: Sequence[Bools], start: Curves) -> Curves:
    """Logistic regression on at most MAX_ROWS rows of each outcome: every nth row stands for n."""
    targets = np.concatenate(wanted)
    counts = np.zeros(len(targets))
    for rows in np.flatnonzero(targets), np.flatnonzero(~targets):
        step = 1 + len(rows) // MAX_ROWS
        counts[rows[::step]] = step
    kept = counts > 0
    own_rows = map(np.flatnonzero, np.split(kept, np.cumsum(list(map(len, wanted)))[:-1]))
    thinned = stacked([{name: one[name][rows] for name in one} for one, rows in zip(features, own_rows, strict=True)])
    return fit_curves(thinned, targets[kept].astype(float), TERM_STIFFNESS, counts[kept], start)
