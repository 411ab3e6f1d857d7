"""python -m workshop.fit_shapes CORPUS: rebuild models/shapes-*.onnx. Needs `make fonts`."""

import argparse
from itertools import islice
from math import ceil
from pathlib import Path

from tqdm import tqdm

from docsum_gui.core.cues import GENERAL_CUES, GENRE_CUES
from docsum_gui.core.words import Ending, Opening
from workshop.fit_shapes.dataset import Examples, end_examples, space_examples, word_examples
from workshop.fit_shapes.networks import Answering, cue_answers, fit_cues, fit_end, fit_signature, fit_space
from workshop.fit_shapes.scans import genre_strips, journal_strips, specimen_strips

MODELS = Path(__file__).parents[2] / "models"
SCANS_OF_A_JOURNAL = 2
JOURNAL_PAGES = 400  # at most
SPECIMEN_DOCUMENTS = 330
GENRE_PAGES, GENRE_SEED = 600, 5000
CROWDING = 4  # times; by about so much the genre cues are commoner in the specimens than among real word classes


def fit(corpus: Path, folder: Path, share: float) -> None:
    """Each network learns from the words as those before it cut them."""

    def some(count: int) -> int:
        return ceil(share * count)

    scans = [
        *tqdm(islice(journal_strips(corpus / "journals", SCANS_OF_A_JOURNAL), some(JOURNAL_PAGES)), "journal pages"),
        *tqdm(specimen_strips(corpus / "pairs", some(SPECIMEN_DOCUMENTS)), "specimens"),
    ]
    gaps = Examples.join([space_examples(scan) for scan in scans])
    space = fit_space(gaps, some(16_000)).save(folder / "shapes-space.onnx")
    heads, tails = zip(*(end_examples(scan, space) for scan in scans), strict=True)
    head = fit_end(Examples.join(heads), len(Opening), some(24_000)).save(folder / "shapes-head.onnx", Opening)
    tail = fit_end(Examples.join(tails), len(Ending), some(24_000)).save(folder / "shapes-tail.onnx", Ending)
    words = Examples.join([word_examples(scan, space, head, tail) for scan in scans])
    fit_signature(words, some(8000)).save(folder / "shapes-signature.onnx")

    specimens = tqdm(genre_strips(corpus / "genres", range(GENRE_SEED, GENRE_SEED + some(GENRE_PAGES))), "genre cues")
    genre_words = Examples.join([word_examples(scan, space, head, tail) for scan in specimens])
    general = fit_cues(words, sorted(GENERAL_CUES), 144, some(16_000))
    genre = fit_cues(genre_words, sorted(GENRE_CUES), 128, some(20_000), CROWDING)
    Answering(cue_answers, general, genre).save(folder / "shapes-cues.onnx", sorted(GENERAL_CUES) + sorted(GENRE_CUES))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds journals/, pairs/ and genres/")
    parser.add_argument("--to", type=Path, default=MODELS, metavar="FOLDER", help="where to write the networks")
    parser.add_argument("--share", type=float, default=1, help="of the pages and of the steps, for a quick trial")
    options = parser.parse_args()
    fit(options.corpus, options.to, options.share)
