"""python -m workshop.fit_recognizer CORPUS: rebuild every models/recognizer-* file.

Training goes on from start.pt. It needs about an hour on one core that has bfloat16 instructions, and 4 GB of memory.
"""

import argparse
import json
import logging
import pickle
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import LATIN_SYMBOLS, SYMBOLS, TWINS, UNKNOWN
from docsum_gui.recognize.networks import Networks
from workshop.fit_recognizer.books import HELD_OUT_BOOK, book_phrases
from workshop.fit_recognizer.confidence import fit_confidence
from workshop.fit_recognizer.journals import journal_phrases
from workshop.fit_recognizer.network import Recognizer, save_stages
from workshop.fit_recognizer.phrases import Phrase
from workshop.fit_recognizer.synthetic import synthetic_phrases
from workshop.fit_recognizer.training import Source, draw_batch, train
from workshop.fit_recognizer.transcribed import transcribed_phrases
from workshop.fit_recognizer.word_lists import word_lists
from workshop.holdout import is_held_out

MODELS, START = Path(__file__).parents[2] / "models", Path(__file__).with_name("start.pt")
# Lines of each script, and the share of them that is typed.
SYNTHETIC = {
    "latin": (50_000, 0.17),
    "cyrillic": (15_000, 0.1),
    "greek": (11_000, 0.04),
    "blackletter": (5000, 0),
    "unread": (2500, 0),
}
JOURNAL_SCANS = 2  # of each article
# The percentage of phrases from each source: for the networks of roman type, and for that of the other scripts.
SHARES = {
    "latin": (41, 9),
    "cyrillic": (1.5, 20),
    "greek": (1, 15),
    "blackletter": (0.5, 7),
    "unread": (2, 3),
    "journals": (22, 2),
    "books": (12, 2),
    "typewriter-ehri": (10, 1),
    "typewriter-tapuscorpus": (4, 0),
    "greek-commentaries": (4, 9),
    "fraktur-archiscribe": (2, 32),
}
ROMAN_STEPS, SCRIPTS_STEPS = 10_000, 8000
QUICK_WEIGHT = 1.2  # of the quick stage's loss: every word that it is sure of saves time
RANGE_BATCHES = 6  # from which the ranges of 8 bits are taken
OTHER_LETTERS = re.compile("[\u0370-\u04ff\u1f00-\u1fff][\u0300-\u04ff\u1f00-\u1fff]+")
LOG = logging.getLogger(__name__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with books, genres, journals, lines and pairs")
    parser.add_argument("--out", type=Path, default=MODELS, help="the folder to write to")
    parser.add_argument("--work", type=Path, default=Path("build/recognizer"), help="a run goes on from what is here")
    options = parser.parse_args()
    corpus, out, work = options.corpus, options.out, options.work
    work.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for name in (__name__, "workshop"):
        logging.getLogger(name).setLevel(logging.INFO)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)

    def kept(name: str, phrases: Iterable[Phrase]) -> list[Phrase]:
        if not (path := work / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(list(phrases)))
        made: list[Phrase] = pickle.loads(path.read_bytes())
        LOG.info("%s: %d phrases", name, len(made))
        return made

    books = [book for book in sorted((corpus / "books").glob("*.tif")) if book.stem != HELD_OUT_BOOK]
    articles = [article for article in sorted((corpus / "journals").glob("*.pdf")) if not is_held_out(article)]
    phrases = {script: kept(script, synthetic_phrases(corpus, script, *size)) for script, size in SYNTHETIC.items()}
    phrases |= {path.stem: kept(path.stem, transcribed_phrases(path)) for path in sorted(corpus.glob("lines/*.zip"))}
    scans = articles * JOURNAL_SCANS
    phrases["journals"] = kept("journals", chain.from_iterable(map(journal_phrases, scans, range(len(scans)))))
    roman = Recognizer(len(LATIN_SYMBOLS), torch.load(START))
    _save_roman(roman, work, [Source(phrases["journals"], 1)])  # to find each line's place in the proofread text
    phrases["books"] = kept("books", chain.from_iterable(book_phrases(book, Networks(work)) for book in books))

    sources = [Source(phrases[name], share, _roman_label(name)) for name, (share, _) in SHARES.items()]
    train(roman, sources, ROMAN_STEPS, QUICK_WEIGHT, work / "roman.pt")
    _save_roman(roman, out, sources)

    scripts = Recognizer(len(SYMBOLS), roman.state_dict())
    sources = [
        Source(phrases[name], share, _unread if name == "unread" else str) for name, (_, share) in SHARES.items()
    ]
    train(scripts, sources, SCRIPTS_STEPS, 0, work / "scripts.pt")
    save_stages([scripts.quick, scripts.careful], out / "recognizer-scripts.onnx", _samples(sources))

    np.savez(out / "recognizer-words.npz", **word_lists())  # type: ignore[arg-type]
    weights = fit_confidence(books, articles, Networks(out))
    (out / "recognizer-confidence.json").write_text(json.dumps(weights, indent=1) + "\n")


def _roman_label(source: str) -> Callable[[str], str]:
    """To the networks of roman type, a word of any other is unknown, unless all its letters look Latin."""
    twins = {letter for _, own in TWINS.values() for letter in own}

    def label(text: str) -> str:
        if source.startswith(("fraktur", "blackletter")) or "ſ" in text:
            return re.sub(r"(?:[^\W\d]\u0364?)+", UNKNOWN, text)
        return OTHER_LETTERS.sub(lambda found: found[0] if twins.issuperset(found[0]) else UNKNOWN, text)

    return _unread if source == "unread" else label


def _unread(text: str) -> str:
    return re.sub(r"\S+", UNKNOWN, text)


def _samples(sources: Sequence[Source]) -> list[Pixels]:
    return [draw_batch(sources, seed).frames for seed in range(RANGE_BATCHES)]


def _save_roman(model: Recognizer, folder: Path, sources: Sequence[Source]) -> None:
    save_stages([model.quick], folder / "recognizer-quick.onnx", samples := _samples(sources))
    save_stages([model.quick, model.careful], folder / "recognizer-careful.onnx", samples)


if __name__ == "__main__":
    main()
