"""python -m workshop.fit_recognizer CORPUS: rebuild every models/recognizer-* file.

Training goes on from start.pt. It needs half an hour on one core that has bfloat16 instructions, and 6 GB of memory.
"""

import argparse
import json
import logging
import pickle
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import LATIN_SYMBOLS, SYMBOLS, UNKNOWN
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
    "latin": (37, 9),
    "cyrillic": (1, 20),
    "greek": (0.7, 15),
    "blackletter": (0.3, 7),
    "unread": (1.5, 3),
    "journals": (25, 2),
    "books": (15, 2),
    "typewriter-ehri": (10, 1),
    "typewriter-tapuscorpus": (3, 0),
    "greek-commentaries": (5, 9),
    "fraktur-archiscribe": (1.5, 32),
}
ROMAN_STEPS, SCRIPTS_STEPS = 3600, 7500
ROMAN_RATE, SCRIPTS_RATE = 1e-3, 1.5e-3  # the first has less to learn anew
QUICK_WEIGHT = 1.2  # of the quick stage's loss: every word that it is sure of saves time
RANGE_BATCHES = 6  # from which the ranges of 8 bits are taken
OTHER_LETTERS = re.compile(r"(?=.*\w{4})[\W\u0370-\u04ff\u1f00-\u1fff]+")  # with a word too long to pass for Latin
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
    roman = _started(len(LATIN_SYMBOLS))
    _save_roman(roman, work, [Source(phrases["journals"], 1)])  # to find each line's place in the proofread text
    phrases["books"] = kept("books", chain.from_iterable(book_phrases(book, Networks(work)) for book in books))

    sources = [_roman_source(name, phrases[name], share) for name, (share, _) in SHARES.items()]
    train(roman, sources, ROMAN_STEPS, ROMAN_RATE, QUICK_WEIGHT, work / "roman.pt")
    _save_roman(roman, out, sources)

    scripts = _started(len(SYMBOLS))
    sources = [
        Source(phrases[name], share, _unread if name == "unread" else str) for name, (_, share) in SHARES.items()
    ]
    train(scripts, sources, SCRIPTS_STEPS, SCRIPTS_RATE, 0, work / "scripts.pt")
    save_stages([scripts.quick, scripts.careful], out / "recognizer-scripts.onnx", _samples(sources))

    np.save(out / "recognizer-words.npy", word_lists())
    weights = fit_confidence(books, articles, Networks(out))
    (out / "recognizer-confidence.json").write_text(json.dumps(weights, indent=1) + "\n")


def _started(symbols: int) -> Recognizer:
    torch.manual_seed(0)
    return Recognizer(symbols, torch.load(START))


def _roman_source(name: str, phrases: Sequence[Phrase], share: float) -> Source:
    """To the networks of roman type, a phrase in any other is FOREIGN throughout. One that mixes them is left out."""
    if name in ("fraktur-archiscribe", "blackletter", "unread"):
        return Source([(pixels, "") for pixels, text in phrases if not re.search(r"\d|^\W*$", text)], share)
    if name in ("cyrillic", "greek"):
        return Source([(pixels, "") for pixels, text in phrases if OTHER_LETTERS.fullmatch(text)], share)
    if name == "greek-commentaries":
        kept = [(pixels, "" if OTHER_LETTERS.fullmatch(text) else text) for pixels, text in phrases]
        return Source([(pixels, text) for pixels, text in kept if not re.search("[ſ\u0370-\u1fff]", text)], share)
    return Source(phrases, share)


def _unread(text: str) -> str:
    return re.sub(r"\S+", UNKNOWN, text)


def _samples(sources: Sequence[Source]) -> list[Pixels]:
    return [draw_batch(sources, seed).frames for seed in range(RANGE_BATCHES)]


def _save_roman(model: Recognizer, folder: Path, sources: Sequence[Source]) -> None:
    save_stages([model.quick], folder / "recognizer-quick.onnx", samples := _samples(sources))
    save_stages([model.quick, model.careful], folder / "recognizer-careful.onnx", samples)


if __name__ == "__main__":
    main()
