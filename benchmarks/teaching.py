"""How much Retrain gains from a reader's first few documents, for readers of simulated tastes.

    python -m benchmarks.teaching PAIRS [--documents N] [--draws N]

PAIRS is a folder of text documents with their summaries. A reader values a sentence for how close it comes to the
written summary, for suiting a taste, and by whim. Shown the model's six picks, the reader rejects those in the worse
half of the document, pins up to three of their own six best that are missing, and leaves the rest. The documents are
ranked with their spellings hidden. The figure is the share of the reader's six best that are picked in others.
"""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Floats
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.structure.build import build_document
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.curves import best_first, standardized
from docsum_gui.summary.models import Parameters, load_model
from docsum_gui.training.alignment import Match, MatchKind
from docsum_gui.training.examples import Example, aligned_example
from docsum_gui.training.fit import adapt
from docsum_gui.training.pairs import Pair, find_pairs

SIZES = (5, 10, 30)  # documents that the reader has marked
PINS = 3  # at most, in one document
LIKING, WHIM = 2.0, 0.3  # in standard deviations of the closeness to the summary
# Told from the words, which the model never sees. The first reader agrees with the summary, so can only do harm.
TASTES = {
    "as the summary": r"(?!)",
    "figures": r"\d\s?%|\d\.\d|\$\d|\b\d{4}\b",
    "what was done": r"\b(was|were) \w+ed\b",
    "reasons": r"\b(because|therefore|thus|since|due to)\b",
    "caveats": r"\b(however|although|but|may|might|limited)\b",
}


class Appraisal(NamedTuple):
    example: Example
    values: dict[str, Floats]  # of each sentence, by the reader's taste


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--documents", type=int, default=160, help="half to mark, half to test (default: %(default)s)")
    parser.add_argument("--draws", type=int, default=4, help="of the marked documents (default: %(default)s)")
    options = parser.parse_args()
    pairs, rng = find_pairs(options.pairs).pairs, np.random.default_rng(0)
    appraisals = [read(pairs[index], rng) for index in rng.permutation(len(pairs))[: options.documents]]
    if len(appraisals) < 2 * max(SIZES):
        parser.error(f"at least {2 * max(SIZES)} pairs are needed")
    report(appraisals[::2], appraisals[1::2], options.draws)


def read(pair: Pair, rng: np.random.Generator) -> Appraisal:
    document = build_document(read_layout(pair.document))
    transcript = Transcript.of_layer(document.words.text or ())
    example = aligned_example(pair, document, transcript.text)
    texts = [quote(document, sentence.words, transcript) for sentence in document.sentences]
    value = standardized(example.overlap) + WHIM * rng.standard_normal(len(texts))
    suits = {taste: [bool(re.search(sign, text, re.IGNORECASE)) for text in texts] for taste, sign in TASTES.items()}
    return Appraisal(example, {taste: value + LIKING * np.array(suited) for taste, suited in suits.items()})


def report(known: Sequence[Appraisal], unseen: Sequence[Appraisal], draws: int) -> None:
    model, rng, rows = load_model(), np.random.default_rng(1), []
    shipped = model.routes["image"]
    print(f"{'taste':16}{'shipped':>9}", *(f"{f'after {size}':>9}" for size in SIZES))
    for taste in TASTES:
        examples, before = [marked(one, taste, shipped) for one in known], agreement(unseen, taste, shipped)
        orders = [rng.permutation(len(examples)) for _ in range(draws)]
        taught = [[adapt([examples[i] for i in order[:size]], model, "image") for order in orders] for size in SIZES]
        rows.append([before, *(np.mean([agreement(unseen, taste, one) for one in row]) - before for row in taught)])
        print(f"{taste:16}{before:9.1f}", *(f"{gain:+9.1f}" for gain in rows[-1][1:]), flush=True)
    before, *gains = np.mean(rows, axis=0)
    print(f"{'mean':16}{before:9.1f}", *(f"{gain:+9.1f}" for gain in gains))


def marked(appraisal: Appraisal, taste: str, parameters: Parameters) -> Example:
    value, shown = appraisal.values[taste], picks(appraisal, parameters)
    rejected = [index for index in shown if value[index] < np.median(value)]
    pinned = [index for index in best_first(value)[:DEFAULT_LENGTH].tolist() if index not in shown][:PINS]
    left = [index for index in shown if index not in rejected][: DEFAULT_LENGTH - len(pinned)]
    matches = tuple(Match(MatchKind.DIRECT, (index,)) for index in pinned + left)
    return replace(appraisal.example, matches=matches, is_marked=True, left=tuple(left), rejected=tuple(rejected))


def agreement(appraisals: Sequence[Appraisal], taste: str, parameters: Parameters) -> float:
    """In percent."""
    shares = [np.isin(best_first(one.values[taste])[:DEFAULT_LENGTH], picks(one, parameters)) for one in appraisals]
    return 100 * float(np.concatenate(shares).mean())


def picks(appraisal: Appraisal, parameters: Parameters) -> list[int]:
    return appraisal.example.views["image"].sections.score(parameters).order[:DEFAULT_LENGTH].tolist()


if __name__ == "__main__":
    main()
