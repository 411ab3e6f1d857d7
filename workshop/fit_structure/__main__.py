"""Rebuild models/structure-*.onnx from published and typeset documents."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from workshop.fit_structure.datasets import Dataset, datasets_of
from workshop.fit_structure.examples import published, scanned, typeset
from workshop.fit_structure.fitting import RECIPES, fit, fit_lines
from workshop.fit_structure.labels import Example
from workshop.fit_structure.variants import varied
from workshop.holdout import is_held_out

MODELS = Path(__file__).parents[2] / "models"
PUBLISHED_VARIANTS = 2  # of each real article; a typeset one gets one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds journals/, PDFs beside their truth, and pairs/ and genres/")
    parser.add_argument("--typeset", type=int, default=800, help="documents to typeset, of which a third are scanned")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("-o", "--output", type=Path, default=MODELS)
    options = parser.parse_args()

    journals = sorted(path for path in (options.corpus / "journals").glob("*.pdf") if not is_held_out(path))
    real = [partial(published, path, route) for path in journals for route in ("text", "image")]
    real += [partial(scanned, path, seed) for seed, path in enumerate(journals)]
    made = [partial(typeset, options.corpus, seed, "text" if seed % 3 else "image") for seed in range(options.typeset)]
    sources, variants = real + made, [PUBLISHED_VARIANTS] * len(real) + [1] * len(made)
    with ProcessPoolExecutor(options.jobs) as pool:
        built = tqdm(pool.map(_datasets, sources, variants, range(len(sources))), total=len(sources))
        datasets = [dataset for own in built for dataset in own if dataset]
    fit_lines([dataset["lines"] for dataset in datasets], options.output / "structure-lines.onnx")
    for name, recipe in RECIPES.items():
        fit([dataset[name] for dataset in datasets], recipe, options.output / f"structure-{name}.onnx")


def _datasets(source: Callable[[], Example], variants: int, seed: int) -> list[dict[str, Dataset]]:
    example, rng = source(), np.random.default_rng(seed)
    if not (example.labels["sentence"] >= 0).any():
        return []
    return [datasets_of(example), *(datasets_of(varied(example, rng)) for _ in range(variants))]


if __name__ == "__main__":
    main()
