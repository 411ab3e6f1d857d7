"""python -m workshop.fit_recognizer CORPUS: rebuild every models/recognizer-* file.

Training goes on from the networks in models/, for half an hour on one core that has bfloat16 instructions, in 8 GB of
memory. With --afresh it starts from random weights, and takes eight times as many steps.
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
import pymupdf
import torch

from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import LATIN_SYMBOLS, SYMBOLS, UNKNOWN, encode
from docsum_gui.recognize.networks import Name, Networks
from workshop.fit_recognizer.books import HELD_OUT_BOOK, book_phrases
from workshop.fit_recognizer.confidence import fit_confidence
from workshop.fit_recognizer.journals import journal_phrases
from workshop.fit_recognizer.network import Recognizer, save_stages, saved_weights
from workshop.fit_recognizer.phrases import Phrase
from workshop.fit_recognizer.reset import reset_pages
from workshop.fit_recognizer.synthetic import synthetic_phrases
from workshop.fit_recognizer.training import Source, draw_batch, train
from workshop.fit_recognizer.transcribed import transcribed_phrases
from workshop.fit_recognizer.word_lists import word_lists
from workshop.holdout import is_held_out

MODELS = Path(__file__).parents[2] / "models"
# Lines of each script, and the share of them that is typed.
SYNTHETIC = {
    "latin": (75_000, 0.15),
    "cyrillic": (9000, 0.1),
    "greek": (7000, 0.04),
    "blackletter": (4000, 0),
    "unread": (2500, 0),
    "unreadable": (2000, 0.1),
}
JOURNAL_SCANS = 4  # of each article
RESET_PAGES = 260
# The percentage of phrases from each source: for the networks of roman type, and for that of the other scripts.
SHARES = {
    "latin": (37, 14),
    "cyrillic": (0.9, 18),
    "greek": (0.6, 13),
    "blackletter": (0.3, 7),
    "unread": (1.2, 3),
    "unreadable": (1, 2),
    "journals": (11, 2),
    "reset": (7, 0),
    "figures": (12, 0),
    "raised": (6, 0),
    "books": (10, 2),
    "typewriter-ehri": (6.5, 1),
    "typewriter-tapuscorpus": (2.3, 0),
    "greek-commentaries": (3, 8),
    "fraktur-archiscribe": (1, 30),
}
ROMAN_STEPS, SCRIPTS_STEPS = 7500, 1500
ROMAN_RATE, SCRIPTS_RATE = 9e-4, 5e-4
AFRESH = 8  # times as many steps, from random weights
FIRST_STEPS = 2000  # from those, until the books can be matched with their text
QUICK_WEIGHT = 1.2  # of the quick stage's loss: every word that it is sure of saves time
RANGE_BATCHES = 6  # from which the ranges of 8 bits are taken
OFF_LINE = re.compile("[⁰-₉¹²³]")
UNREAD = ("unread", "unreadable")
OTHER_LETTERS = re.compile(r"(?=.*\w{4})[\W\u0370-\u04ff\u1f00-\u1fff]+")  # with a word too long to pass for Latin
LOG = logging.getLogger(__name__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with books, genres, journals, lines and pairs")
    parser.add_argument("--out", type=Path, default=MODELS, help="the folder to write to")
    parser.add_argument("--work", type=Path, default=Path("build/recognizer"), help="a run goes on from what is here")
    parser.add_argument("--afresh", action="store_true", help="start from random weights")
    options = parser.parse_args()
    corpus, out, work = options.corpus, options.out, options.work
    work.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for name in (__name__, "workshop"):
        logging.getLogger(name).setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)

    def kept(name: str, phrases: Iterable[Phrase]) -> list[Phrase]:
        if not (path := work / f"{name}.pickle").exists():
            with (partial := path.with_suffix(".part")).open("wb") as file:
                pickle.dump(list(phrases), file)
            partial.replace(path)
        with path.open("rb") as file:
            made: list[Phrase] = pickle.load(file)
        LOG.info("%s: %d phrases", name, len(made))
        return made

    books = [book for book in sorted((corpus / "books").glob("*.tif")) if book.stem != HELD_OUT_BOOK]
    articles = [article for article in sorted((corpus / "journals").glob("*.pdf")) if not is_held_out(article)]
    phrases = {script: kept(script, synthetic_phrases(corpus, script, *size)) for script, size in SYNTHETIC.items()}
    phrases |= {path.stem: kept(path.stem, transcribed_phrases(path)) for path in sorted(corpus.glob("lines/*.zip"))}
    scans = [pymupdf.open(article) for article in articles] * JOURNAL_SCANS
    phrases["journals"] = kept("journals", chain.from_iterable(map(journal_phrases, scans, range(len(scans)))))
    reset = (journal_phrases([page], seed) for seed, page in enumerate(reset_pages(articles, RESET_PAGES), len(scans)))
    phrases["reset"] = kept("reset", chain.from_iterable(reset))
    printed = phrases["journals"] + phrases["reset"]
    phrases["figures"] = [phrase for phrase in printed if re.search(r"\d", phrase[1])]
    phrases["raised"] = [phrase for phrase in printed + phrases["latin"][::8] if OFF_LINE.search(phrase[1])]
    longer, sources = AFRESH if options.afresh else 1, [Source(phrases[name], 1) for name in ("latin", "journals")]
    roman = Recognizer(len(LATIN_SYMBOLS), {} if options.afresh else _shipped("quick", "careful"))
    train(roman, sources, FIRST_STEPS * options.afresh, ROMAN_RATE, QUICK_WEIGHT, work / "first.pt")
    scripts = Recognizer(len(SYMBOLS), roman.state_dict() if options.afresh else _shipped("scripts"))
    _save(roman, scripts, work, sources, sources)  # to find each line's place in the proofread text
    phrases["books"] = kept("books", chain.from_iterable(book_phrases(book, Networks(work)) for book in books))

    in_roman = [_roman_source(name, phrases[name], share) for name, (share, _) in SHARES.items()]
    in_any = [Source(phrases[name], share, _unread if name in UNREAD else str) for name, (_, share) in SHARES.items()]
    train(roman, in_roman, longer * ROMAN_STEPS, ROMAN_RATE, QUICK_WEIGHT, work / "roman.pt")
    train(scripts, in_any, longer * SCRIPTS_STEPS, SCRIPTS_RATE, 0, work / "scripts.pt")
    _save(roman, scripts, out, in_roman, in_any)

    np.save(out / "recognizer-words.npy", word_lists())
    weights = fit_confidence(books, articles, Networks(out))
    (out / "recognizer-confidence.json").write_text(json.dumps(weights, indent=1) + "\n")


def _shipped(*names: Name) -> dict[str, torch.Tensor]:
    return saved_weights(*(MODELS / f"recognizer-{name}.onnx" for name in names))


def _roman_source(name: str, phrases: Sequence[Phrase], share: float) -> Source:
    """To the networks of roman type, a phrase in any other is FOREIGN throughout. One that mixes them is left out."""
    if name in ("fraktur-archiscribe", "blackletter", *UNREAD):
        return Source([(pixels, "") for pixels, text in phrases if not re.search(r"\d|^\W*$", text)], share)
    if name in ("cyrillic", "greek"):
        return Source([(pixels, "") for pixels, text in phrases if _is_unlike_latin(text)], share)
    if name == "greek-commentaries":
        kept = [(pixels, "" if OTHER_LETTERS.fullmatch(text) else text) for pixels, text in phrases]
        return Source([(pixels, text) for pixels, text in kept if not re.search("[ſ\u0370-\u1fff]", text)], share)
    return Source(phrases, share)


def _is_unlike_latin(text: str) -> bool:
    """Not so a word such as МОСКВА, all of whose letters Latin has too."""
    return bool(OTHER_LETTERS.fullmatch(text)) and sum(symbol >= len(LATIN_SYMBOLS) for symbol in encode(text)) > 1


def _unread(text: str) -> str:
    return re.sub(r"\S+", UNKNOWN, text)


def _samples(sources: Sequence[Source]) -> list[Pixels]:
    return [draw_batch(sources, seed).frames for seed in range(RANGE_BATCHES)]


def _save(roman: Recognizer, scripts: Recognizer, folder: Path, in_roman: list[Source], in_any: list[Source]) -> None:
    save_stages([roman.quick], folder / "recognizer-quick.onnx", samples := _samples(in_roman))
    save_stages([roman.quick, roman.careful], folder / "recognizer-careful.onnx", samples)
    save_stages([scripts.quick, scripts.careful], folder / "recognizer-scripts.onnx", _samples(in_any))


if __name__ == "__main__":
    main()
