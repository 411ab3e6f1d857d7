"""Do the sections model's image parameters gain from being fitted on real scans of typeset pairs?

Prints how three sets of parameters rank the scans, cross-validated by group, and can write a model with the mixed set.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docsum_gui.jobs.pool import Pool
from docsum_gui.summary.models import save_model
from docsum_gui.training.dataset import read_dataset
from docsum_gui.training.evaluation import folds_of
from docsum_gui.training.examples import Example, aligned_example
from docsum_gui.training.fit import fit, train
from docsum_gui.training.measures import measure
from docsum_gui.training.pairs import find_pairs
from workshop.fit_summarizer.labelled import read_folders


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m workshop.fit_summarizer.on_scans", description=__doc__)
    parser.add_argument("pairs", type=Path, help="Markdown articles with their summaries")
    parser.add_argument("scans", type=Path, help="what `python -m workshop.typeset --scan` made of some of them")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("-o", "--output", type=Path, help="the model file to write")
    options = parser.parse_args()
    survey = find_pairs(options.pairs)
    with Pool(options.jobs) as pool:
        dataset = read_dataset(survey, pool)
    pairs = {pair.document.stem: pair for pair in survey.pairs}
    documents = read_folders([options.scans], "image", options.jobs)
    scans = [aligned_example(pairs[one.path.stem.partition("-")[2]], one.document, one.texts) for one in documents]
    report(dataset.examples, scans)
    if options.output:
        model = train(dataset, "sections")
        mixed = fit([*dataset.examples, *scans], "sections", "image")
        save_model(replace(model, routes={**model.routes, "image": mixed}), options.output)


def report(texts: Sequence[Example], scans: Sequence[Example]) -> None:
    fold_of = dict(zip((example.group for example in texts), folds_of(texts), strict=True))
    for name, examples in ("hidden spellings", texts), ("scans", scans), ("both", [*texts, *scans]):
        fitted = {
            fold: fit([example for example in examples if fold_of[example.group] != fold], "sections", "image")
            for fold in {fold_of[scan.group] for scan in scans}
        }
        orders = [scan.views["image"].sections.score(fitted[fold_of[scan.group]]).order for scan in scans]
        found = measure(name, scans, orders)
        print(f"fitted on {name}: summary {found.summary:.1%}, at a quarter {found.summary_at_quarter:.1%}")
    print(f"of {sum(len(scan.direct) for scan in scans)} direct matches in {len(scans)} scans")


if __name__ == "__main__":
    main()
