"""Cross-validation: every document is ranked by a model that saw nothing of its group."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from docsum_gui.core.errors import TrainingError
from docsum_gui.core.layout import Route
from docsum_gui.summary.curves import best_first
from docsum_gui.summary.models import Parameters
from docsum_gui.summary.reasons import FACTORS
from docsum_gui.summary.scoring import Scores
from docsum_gui.training.alignment import MatchKind
from docsum_gui.training.dataset import Dataset
from docsum_gui.training.examples import Example
from docsum_gui.training.fit import fit, require_matches
from docsum_gui.training.measures import Accuracy, lead, lexrank, measure, share_right

FORMAT = 1
MAX_FOLDS = 10  # with more groups than this, a fold leaves out several
FIGURES = ("summary", "summary_at_quarter", "strict", "rouge_2")
REPORTED = ("chen-bloomberg", "kupiec", "sections")


@dataclass(frozen=True)
class Contribution:
    feature: str
    alone: float  # the `summary` figure by this feature only
    added: float  # by it and all that are better alone


@dataclass(frozen=True)
class Evaluation:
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


def evaluate(dataset: Dataset, route: Route) -> Evaluation:
    require_matches(dataset)
    examples = dataset.examples
    scores, contributions = [lead(examples), lexrank(examples)], {}
    for kind in REPORTED:
        held_out = cross_validate(examples, kind, route)
        scores.append(measure(kind, examples, [one.order for one in held_out]))
        contributions[kind] = _contributions(examples, held_out, kind)
    matches = Counter(match.kind for example in examples for match in example.matches)
    groups, folds = len({example.group for example in examples}), len(set(folds_of(examples)))
    return Evaluation(route, len(examples), groups, folds, matches, tuple(scores), contributions)


def cross_validate(examples: Sequence[Example], kind: str, route: Route) -> list[Scores]:
    folds = folds_of(examples)
    if len({fold for fold, example in zip(folds, examples, strict=True) if example.direct}) < 2:
        raise TrainingError("Too few matches to cross-validate: at least two groups, or documents, must have some")
    return held_out_scores(examples, kind, route, partial(fit, kind=kind, route=route))


def held_out_scores(
    examples: Sequence[Example], kind: str, route: Route, fitter: Callable[[Sequence[Example]], Parameters]
) -> list[Scores]:
    """Each example's scores, by parameters that were fitted without its fold."""
    dealt = list(zip(folds_of(examples), examples, strict=True))
    fitted = {out: fitter([example for fold, example in dealt if fold != out]) for out in {fold for fold, _ in dealt}}
    return [example.views[route].evidence[kind].score(fitted[fold]) for fold, example in dealt]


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


def _contributions(examples: Sequence[Example], held_out: Sequence[Scores], kind: str) -> list[Contribution]:
    """Nothing is refitted. That is exact for naive Bayes, whose features are counted apart."""
    known = {name for scores in held_out for name in scores.parts}
    families: dict[str, list[str]] = {}
    for factor in FACTORS[kind]:
        if names := [name for name in factor.features if name in known]:
            families.setdefault(factor.family, []).extend(names)

    def right(names: list[str]) -> float:
        totals = (sum((one.parts[n] for n in names if n in one.parts), np.zeros(len(one.order))) for one in held_out)
        return share_right(examples, list(map(best_first, totals)))

    alone = {family: right(names) for family, names in families.items()}
    so_far: list[str] = []
    contributions = []
    for family in sorted(alone, key=lambda family: -alone[family]):
        so_far += families[family]
        contributions.append(Contribution(family, alone[family], right(so_far)))
    return contributions
