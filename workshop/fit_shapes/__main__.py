"""python -m workshop.fit_shapes CORPUS: rebuild models/shapes.json. Needs `make fonts`."""

import argparse
import json
from pathlib import Path

from tqdm import tqdm

from docsum_gui.core.cues import GENERAL_CUES, GENRE_CUES
from docsum_gui.core.network import Network
from docsum_gui.core.words import Ending, Opening
from docsum_gui.vision.words.shapes import Shapes, Spotter
from workshop.fit_shapes.dataset import Examples, end_examples, space_examples, word_examples
from workshop.fit_shapes.networks import fit_end, fit_signature, fit_space, fit_spotter, with_rarer_cues
from workshop.fit_shapes.scans import genre_strips, journal_strips, specimen_strips

OUTPUT = Path(__file__).parents[2] / "models" / "shapes.json"
SCANS_OF_A_JOURNAL = 2
SPECIMEN_DOCUMENTS = 330
GENRE_SEEDS = range(5000, 5600)  # a page for each
CROWDING = 4  # times; by about so much the genre cues are commoner in the specimens than among real word classes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds journals/, pairs/ and genres/")
    parser.add_argument("--genre-cues", action="store_true", help="refit only the spotter of the genre cues")
    options = parser.parse_args()
    stored = json.loads(OUTPUT.read_bytes()) if options.genre_cues else fit(options.corpus).to_json()
    if options.genre_cues:
        spotter = fit_genre_cues(options.corpus, *(Network.from_json(stored[n]) for n in ("space", "head", "tail")))
        stored["genre_cues"] = spotter.network.to_json()
        stored["labels"]["genre_cues"] = [cue.name for cue in spotter.cues]
    OUTPUT.write_text(json.dumps(stored, indent=0) + "\n")


def fit(corpus: Path) -> Shapes:
    """Each network learns from the words as those before it cut them."""
    scans = [
        *tqdm(journal_strips(corpus / "journals", SCANS_OF_A_JOURNAL), "journal pages"),
        *tqdm(specimen_strips(corpus / "pairs", SPECIMEN_DOCUMENTS), "specimens"),
    ]
    space = fit_space(Examples.join([space_examples(scan) for scan in scans]))
    heads, tails = zip(*(end_examples(scan, space) for scan in scans), strict=True)
    head, tail = fit_end(Examples.join(heads), len(Opening)), fit_end(Examples.join(tails), len(Ending))
    words = Examples.join([word_examples(scan, space, head, tail) for scan in scans])
    general = fit_spotter(words, GENERAL_CUES, (144, 96), 16_000)
    return Shapes(space, head, tail, fit_signature(words), general, fit_genre_cues(corpus, space, head, tail))


def fit_genre_cues(corpus: Path, space: Network, head: Network, tail: Network) -> Spotter:
    scans = tqdm(genre_strips(corpus / "genres", GENRE_SEEDS), "specimens of genre cues")
    words = Examples.join([word_examples(scan, space, head, tail) for scan in scans])
    return with_rarer_cues(fit_spotter(words, GENRE_CUES, (128, 96), 20_000), CROWDING)


if __name__ == "__main__":
    main()
