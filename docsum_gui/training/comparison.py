"""A new model beside the current one and the lead baseline, for the reader to keep or discard."""

from dataclasses import dataclass

from docsum_gui.summary.models import Model
from docsum_gui.summary.scoring import score
from docsum_gui.training.dataset import Dataset
from docsum_gui.training.evaluation import cross_validate
from docsum_gui.training.fit import train
from docsum_gui.training.measures import Accuracy, differ, lead, measure


@dataclass(frozen=True)
class Comparison:
    model: Model  # the new one, trained on every pair
    rows: tuple[Accuracy, ...]  # the new model, the current one and the lead
    warning: str | None  # if the data cannot tell them apart


def compare(dataset: Dataset, kind: str, current: Model) -> Comparison:
    """Each document is ranked by its own route. The new model is cross-validated; the current one is used as it is."""
    examples, model = dataset.examples, train(dataset, kind)
    new = measure("New model", examples, [scores.order for scores in cross_validate(examples, kind, "text")])
    routes = (current.routes["image" if example.is_scan else "text"] for example in examples)
    evidence = (example.views["text"].evidence[current.kind] for example in examples)
    old = measure("Current model", examples, [scores.order for scores in map(score, evidence, routes)])
    baseline = lead(examples, "First sentences")
    alike = [name for name, other in (("current one", old), ("first sentences", baseline)) if not differ(new, other)]
    warning = (
        f"These {len(examples):,} documents are too few to tell the new model from the {' or from the '.join(alike)}: "
        "the difference could be chance."
    )
    return Comparison(model, (new, old, baseline), warning if alike else None)
