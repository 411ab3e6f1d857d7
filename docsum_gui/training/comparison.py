"""A new model beside the current one and the lead baseline, for the reader to keep or discard."""

from dataclasses import dataclass
from functools import partial

from docsum_gui.core.layout import Route
from docsum_gui.summary.models import Model
from docsum_gui.training.dataset import Dataset
from docsum_gui.training.evaluation import cross_validate, held_out_scores
from docsum_gui.training.examples import RouteView
from docsum_gui.training.fit import adapt, train, train_from
from docsum_gui.training.measures import Accuracy, differ, lead, measure

ONE_DOCUMENT = "One document cannot both teach and test, so the new model is shown as the equal of the current one."


@dataclass(frozen=True)
class Comparison:
    model: Model  # the new one, trained on every pair
    rows: tuple[Accuracy, ...]  # the new model, the current one and the lead
    warning: str | None  # if the data cannot tell them apart


def compare(dataset: Dataset, kind: str | None, current: Model) -> Comparison:
    """Train a model of that kind afresh, or with None start from the current one.

    Each document is ranked by its own route. The new model is cross-validated; the current one is used as it is.
    """
    examples = dataset.examples
    views: list[tuple[RouteView, Route]] = [
        (example.views["text"], "image" if example.is_scan else "text") for example in examples
    ]
    if kind:
        model, held_out = train(dataset, kind), cross_validate(examples, kind, "text")
    else:
        model = train_from(dataset, current)
        by_route = {
            route: held_out_scores(examples, current.kind, route, partial(adapt, start=current, route=route))
            for route in {route for _, route in views}
        }
        held_out = [by_route[route][index] for index, (_, route) in enumerate(views)]
    new = measure("New model", examples, [scores.order for scores in held_out])
    orders = [view.evidence[current.kind].score(current.routes[route]).order for view, route in views]
    old, baseline = measure("Current model", examples, orders), lead(examples, "First sentences")
    alike = [name for name, other in (("current one", old), ("first sentences", baseline)) if not differ(new, other)]
    warning = (
        f"These {len(examples):,} documents are too few to tell the new model from the {' or from the '.join(alike)}: "
        "the difference could be chance."
    )
    return Comparison(model, (new, old, baseline), ONE_DOCUMENT if len(examples) == 1 else warning if alike else None)
