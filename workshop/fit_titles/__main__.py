"""Rebuild models/structure-titles.onnx and structure-starts.onnx from sketched and published documents."""

import argparse
from itertools import chain
from pathlib import Path

from tqdm import trange

from docsum_gui.structure.titles.front_lines import describe
from workshop.fit_titles.designs import random_example
from workshop.fit_titles.network import Described, fit
from workshop.fit_titles.published import bundles, journals, tex_samples, theses, varied
from workshop.fit_titles.sketch import Example
from workshop.fit_titles.volumes import random_file
from workshop.fit_titles.wording import Wording
from workshop.typeset.dice import Dice

MODELS = Path(__file__).parents[2] / "models"
VARIANTS = 8  # of each published first page
FIRST_PAGES, TITLE_STEPS = 24000, 5500
FILES, BUNDLES, START_STEPS = 4500, 500, 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds title-pages/, journals/, pairs/ and genres/")
    parser.add_argument("tex", type=Path, help="where texlive-publishers-doc and texlive-humanities-doc are unpacked")
    parser.add_argument("--share", type=float, default=1, help="of the usual sketches and steps; less for a trial")
    parser.add_argument("-o", "--output", type=Path, default=MODELS)
    options = parser.parse_args()

    corpus, share, dice = options.corpus, options.share, Dice(0)
    texts = [path for folder in ("pairs", "genres") for path in sorted((corpus / folder).rglob("*.md"))]
    wording = Wording(texts, dice)

    real = chain(theses(corpus / "title-pages"), journals(corpus / "journals"), tex_samples(options.tex))
    examples = [described(varied(example, dice)) for example in real if example for _ in range(VARIANTS)]
    examples += [described(random_example(wording)) for _ in trange(int(share * FIRST_PAGES))]
    fit(examples, int(share * TITLE_STEPS), options.output / "structure-titles.onnx")

    examples = list(bundles(corpus / "journals", options.tex, int(share * BUNDLES), dice))
    examples += [random_file(wording) for _ in trange(int(share * FILES))]
    fit(examples, int(share * START_STEPS), options.output / "structure-starts.onnx")


def described(example: Example) -> Described:
    description, places = describe(example.lines)
    return description, example.truth[places]


if __name__ == "__main__":
    main()
