"""Rebuild models/structure-wording.onnx, structure-titles.onnx and structure-starts.onnx.

They learn from sketched and published documents. The last two read the first, which is therefore written to models/.
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import trange

from docsum_gui.structure.parts.page_signs import Opens
from docsum_gui.structure.titles.front_lines import describe
from workshop.fit_titles.designs import random_example
from workshop.fit_titles.line_kinds import fit_wording
from workshop.fit_titles.network import LONGEST_TITLE, Described, Tagger, TitleTagger, fit
from workshop.fit_titles.published import files, first_pages, known_documents, varied
from workshop.fit_titles.sketch import TAGS, Example
from workshop.fit_titles.volumes import random_file
from workshop.fit_titles.wording import Wording
from workshop.typeset.dice import Dice

MODELS = Path(__file__).parents[2] / "models"
NETWORKS = ("wording", "titles", "starts")
LINES = 400_000
FIRST_PAGES, VARIANTS, TITLE_STEPS = 32000, 6, 6000  # sketches, and variants of each published page
FILES, PUBLISHED_FILES, START_STEPS = 4000, 220, 2600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds title-pages/, journals/, pairs/ and genres/")
    parser.add_argument("tex", type=Path, help="where texlive-publishers-doc and texlive-humanities-doc are unpacked")
    parser.add_argument("--only", nargs="+", choices=NETWORKS, default=NETWORKS, help="each has a seed of its own")
    parser.add_argument("--share", type=float, default=1, help="of the usual sketches and steps; less for a trial")
    options = parser.parse_args()

    corpus, share = options.corpus, options.share
    texts = [path for folder in ("pairs", "genres") for path in sorted((corpus / folder).rglob("*.md"))]
    known = known_documents(corpus / "journals", options.tex)
    for name in options.only:
        dice, path = Dice(name), MODELS / f"structure-{name}.onnx"
        wording = Wording(texts, dice)
        if name == "wording":
            fit_wording(wording, int(share * LINES), path)
        elif name == "titles":
            real = filter(None, first_pages(known, corpus / "title-pages", dice))
            examples = [described(varied(example, dice)) for example in real for _ in range(VARIANTS)]
            examples += [described(random_example(wording)) for _ in trange(int(share * FIRST_PAGES))]
            fit(TitleTagger, TAGS, examples, int(share * TITLE_STEPS), path)
        else:
            examples = list(files(known, int(share * PUBLISHED_FILES), dice))
            examples += [random_file(wording) for _ in trange(int(share * FILES))]
            fit(Tagger, len(Opens), examples, int(share * START_STEPS), path)


def described(example: Example) -> Described:
    """With one more column of truth: at the first line of the title on each leaf, the lines down to its last."""
    description, places = describe(example.lines, example.chapter)
    truth, leaf, lengths = example.truth[places], example.lines.leaf[places], np.zeros(len(places))
    titled = np.flatnonzero(truth[:, 0] == 1)
    for own in np.split(titled, 1 + np.flatnonzero(np.diff(leaf[titled]))) if len(titled) else ():
        lengths[own[0]] = min(own[-1] - own[0] + 1, LONGEST_TITLE)
    return description, np.column_stack([truth, lengths]).astype(np.float32)


if __name__ == "__main__":
    main()
