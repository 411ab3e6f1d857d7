"""python -m workshop.fit_scripts CORPUS: rebuild models/scripts-*.onnx. Needs `make fonts`."""

import argparse
from math import ceil
from pathlib import Path

import torch
from tqdm import tqdm

from workshop.fit_scripts.examples import joined, real_windows, specimen
from workshop.fit_scripts.networks import fit_glance, fit_reader
from workshop.fit_scripts.wording import LANGUAGES

MODELS = Path(__file__).parents[2] / "models"
# Specimens of each language. Those not named are only to be told from these.
SPECIMENS = {"ar": 240, "fa": 150, "ur": 30, "he": 190, "hi": 170, "zh": 120, "zh-tw": 70, "ja": 200, "ko": 170}
SPECIMENS |= {"en": 100, "de": 30, "fr": 25, "vi": 15, "ru": 110, "el": 80, "bn": 35, "th": 20}
OTHER_SPECIMENS = 10
REAL_PAGES = 4  # of each file
GLANCE_STEPS, READER_STEPS = 8000, 16_000


def fit(corpus: Path, folder: Path, share: float) -> None:
    torch.set_num_threads(1)  # the networks are too small to gain by more
    codes = [code for code in LANGUAGES for _ in range(ceil(share * SPECIMENS.get(code, OTHER_SPECIMENS)))]
    made = [specimen(code, seed) for seed, code in enumerate(tqdm(codes, "specimens", mininterval=10))]
    windows = joined([*(windows for windows, _ in made), *real_windows(corpus, ceil(share * REAL_PAGES))])
    fit_glance(windows, ceil(share * GLANCE_STEPS), folder / "scripts-glance.onnx")
    columns = joined([columns for _, columns in made if columns])
    fit_reader(columns, ceil(share * READER_STEPS), folder / "scripts-words.onnx")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds books/, journals/, title-pages/ and lines/")
    parser.add_argument("--to", type=Path, default=MODELS, metavar="FOLDER", help="where to write the networks")
    parser.add_argument("--share", type=float, default=1, help="of the specimens and of the steps, for a quick trial")
    options = parser.parse_args()
    fit(options.corpus, options.to, options.share)
