"""Cross-validation, in which every document is ranked by a model that saw nothing of its group, and its tables."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from docsum_gui.core.errors import TrainingError
from docsum_gui.core.layout import Route
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.summary.curves import best_first
from docsum_gui.summary.models import Model, Parameters
from docsum_gui.summary.reasons import FACTORS
from docsum_gui.summary.scoring import PartRanking
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.alignment import MatchKind
from docsum_gui.training.examples import Example
from docsum_gui.training.fit import adapt, fit, require_matches, train, train_from
from docsum_gui.training.measures import SIZES, Accuracy, differ, lead, lexrank, measure, share_right

FORMAT = 1
MAX_FOLDS = 10  # with more groups than this, a fold leaves out several
FIGURES = ("summary", "summary_at_quarter", "strict", "rouge_2")
REPORTED = ("chen-bloomberg", "kupiec", "sections")

Row = Sequence[str | float]  # a float is a share

LEGEND = """summary: direct matches that are picked, when just that many sentences are picked.
at a quarter: the same, when a quarter of the document is picked.
strict: all the human sentences, matchable or not, when that many are picked; a join counts only if all of it is.
ROUGE-2: F1 of word pairs, for an extract as long as the human summary, or of 250 words."""

ONE_DOCUMENT = "One document cannot both teach and test, so the new model is shown as the equal of the current one."


class Contribution(NamedTuple):
    feature: str
    alone: float  # the `summary` figure by this feature only
    added: float  # by it and all that are better alone


class Evaluation(NamedTuple):
    route: Route
    documents: int
    groups: int
    folds: int
    matches: Counter[MatchKind]  # of the human sentences
    scores: tuple[Accuracy, ...]  # the baselines first
    contributions: dict[str, list[Contribution]]  # by kind, the best alone first

    def to_json(self) -> str:
        models = {one.name: {name: round(getattr(one, name), 4) for name in FIGURES} for one in self.scores}
        matchable = self.matches[MatchKind.DIRECT] + self.matches[MatchKind.JOIN]
        return json.dumps({"format": FORMAT, "documents": self.documents, "matchable": matchable, "models": models})


def evaluate(examples: Sequence[Example], route: Route) -> Evaluation:
    _require_folds(examples)
    scores, contributions = [lead(examples), lexrank(examples)], {}
    for kind in REPORTED:
        held_out = cross_validate(examples, kind, route, partial(fit, kind=kind))
        scores.append(measure(kind, examples, [one.order for one in held_out]))
        contributions[kind] = _contributions(examples, held_out, kind)
    matches = Counter(match.kind for example in examples for match in example.matches)
    groups, folds = len({example.group for example in examples}), len(set(folds_of(examples)))
    return Evaluation(route, len(examples), groups, folds, matches, tuple(scores), contributions)


def cross_validate(
    examples: Sequence[Example], kind: str, route: Route | None, fitter: Callable[..., Parameters]
) -> list[PartRanking]:
    """Rank each example on that route, or on its own, by parameters that were fitted without its fold."""
    dealt = [(fold, route or one.route, one) for fold, one in zip(folds_of(examples), examples, strict=True)]
    fitted = {
        (out, own): fitter([example for fold, _, example in dealt if fold != out], route=own)
        for out, own in {(fold, own) for fold, own, _ in dealt}
    }
    return [example.views[own].evidence[kind].score(fitted[fold, own]) for fold, own, example in dealt]


def _require_folds(examples: Sequence[Example]) -> None:
    require_matches(examples)
    if len({fold for fold, example in zip(folds_of(examples), examples, strict=True) if example.direct}) < 2:
        raise TrainingError("Too few matches to cross-validate: at least two groups, or documents, must have some")


def folds_of(examples: Sequence[Example]) -> list[int]:
    """Whole groups, the largest first, each to the fold that is smallest so far. One group is split by document."""
    sizes = Counter(example.group for example in examples)
    if len(sizes) == 1:
        return [index % MAX_FOLDS for index in range(len(examples))]
    filled, fold_of = [0] * MAX_FOLDS, {}
    for group, size in sizes.most_common():
        fold_of[group] = filled.index(min(filled))
        filled[fold_of[group]] += size
    return [fold_of[example.group] for example in examples]


def _contributions(examples: Sequence[Example], held_out: Sequence[PartRanking], kind: str) -> list[Contribution]:
    """How well each family of features ranks. Nothing is refitted, which for naive Bayes makes no difference."""
    known = {name for ranked in held_out for name in ranked.weights}
    families: dict[str, list[str]] = {}
    for factor in FACTORS[kind]:
        if names := [name for name in factor.features if name in known]:
            families.setdefault(factor.family, []).extend(names)

    def right(names: list[str]) -> float:
        return share_right(examples, [best_first(ranked.total(names)) for ranked in held_out])

    alone = {family: right(names) for family, names in families.items()}
    so_far: list[str] = []
    contributions = []
    for family in sorted(alone, key=lambda family: -alone[family]):
        so_far += families[family]
        contributions.append(Contribution(family, alone[family], right(so_far)))
    return contributions


def tables(evaluation: Evaluation) -> str:
    scores, human = evaluation.scores, evaluation.matches.total()
    kinds = [(kind.value, f"{evaluation.matches[kind]:,}", evaluation.matches[kind] / human) for kind in MatchKind]
    models = [(one.name, one.summary, one.summary_at_quarter, one.strict, one.rouge_2) for one in scores]
    curve: list[Row] = [(f"{size:.0%}", *(dict(one.curve)[size] for one in scores)) for size in SIZES]
    features = evaluation.contributions.items()
    parts = [
        _scope(evaluation),
        _table("Kinds of match", ("kind", "sentences", "share"), [*kinds, ("all", f"{human:,}", 1.0)]),
        _table("Models", ("model", "summary", "at a quarter", "strict", "ROUGE-2"), models) + "\n\n" + LEGEND,
        *(_table(f"Features of {kind}", ("feature", "alone", "added best first"), rows) for kind, rows in features),
        _table("Direct matches picked, by summary size", ("of the document", *(one.name for one in scores)), curve),
    ]
    return "\n\n".join(parts)


def _scope(evaluation: Evaluation) -> str:
    unit = f"{evaluation.groups:,} groups" if evaluation.groups > 1 else "document"
    scope = f"{evaluation.documents:,} documents, cross-validated in {evaluation.folds} folds by {unit}."
    hidden = "\nSpellings are hidden, as on pixels, so kupiec has no fixed-phrase or uppercase feature."
    return scope + (hidden if evaluation.route == "image" else "")


def _table(title: str, header: Sequence[str], rows: Sequence[Row]) -> str:
    cells = [header, *([cell if isinstance(cell, str) else f"{cell:.1%}" for cell in row] for row in rows)]
    first, *rest = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ("   ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]) for row in cells)
    return "\n  ".join([title, *lines])


class Comparison(NamedTuple):
    model: Model  # the new one, trained on every pair
    current: Model
    documents: int
    scored: int  # those that the current model has not learned from
    rows: tuple[Accuracy, ...]  # on those, if there are any: the new model, the current one and the lead
    warning: str | None  # if the data cannot tell them apart

    @property
    def is_better(self) -> bool:
        """Whether the new model found more than the current one at the summary's length, or as much and then more."""
        figures = [(row.summary, row.summary_at_quarter) for row in self.rows]
        return bool(figures) and figures[0] > figures[1]


def compare(examples: Sequence[Example], kind: str | None, current: Model) -> Comparison:
    """Train a model of that kind afresh, or with None start from the current one.

    Each document is ranked by its own route. The new model is cross-validated; the current one is used as it is.
    Those that the current model has learned from would flatter it and its heirs, and are not scored.
    """
    if kind:
        _require_folds(examples)
    model = train(examples, kind) if kind else train_from(examples, current)
    if not (scored := [example for example in examples if example.fingerprint not in current.seen]):
        return Comparison(model, current, len(examples), 0, (), None)
    fitter = partial(fit, kind=kind) if kind else partial(adapt, start=current)
    held_out = zip(examples, cross_validate(examples, model.kind, None, fitter), strict=True)
    new = measure("New model", scored, [own.order for one, own in held_out if one.fingerprint not in current.seen])
    orders = [one.views[one.route].evidence[current.kind].score(current.routes[one.route]).order for one in scored]
    old, baseline = measure("Current model", scored, orders), lead(scored, "First sentences")
    alike = [name for name, other in (("current one", old), ("first sentences", baseline)) if not differ(new, other)]
    too_few = f"These documents are too few to tell the new model from the {' or from the '.join(alike)}: "
    warning = ONE_DOCUMENT if len(examples) == 1 else f"{too_few}the difference could be chance." if alike else None
    return Comparison(model, current, len(examples), len(scored), (new, old, baseline), warning)


def picks_of(models: Sequence[Model], analysis: Analysis) -> list[list[str]]:
    """The text of each model's summary of a document."""
    document, transcript = analysis.document, analysis.transcript
    assert transcript
    summaries = (summarize(document, model=model) for model in models)
    return [[quote(document, document.sentences[index].words, transcript) for index in one.chosen] for one in summaries]
