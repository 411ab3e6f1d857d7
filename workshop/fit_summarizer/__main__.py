"""Rebuild the files in models/ that ranking needs, from a corpus that holds pairs/, genres/ and journals/."""

import argparse
from pathlib import Path

from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.structure.build import build_document
from docsum_gui.summary.curves import Curves, shipped_curves
from docsum_gui.summary.models import KINDS, readable_json, save_model
from docsum_gui.training.examples import read_dataset
from docsum_gui.training.fit import train
from docsum_gui.training.pairs import find_pairs
from workshop.fit_summarizer.common_words import count_words
from workshop.fit_summarizer.on_pages import fit_stop_words, fit_wholeness, read_pages
from workshop.fit_summarizer.phrases import fit_phrases

MODELS = Path(__file__).parents[2] / "models"
STEPS = ("common-words", "pages", "phrases", "summarizers")  # each uses the files of those before it


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m workshop.fit_summarizer", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="pages: stop-words and wholeness")
    parser.add_argument("--scans", type=int, default=140, help="articles to typeset and scan (default: %(default)s)")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    folders = [options.corpus / name for name in ("pairs", "genres")]
    texts = sorted(path for folder in folders for path in folder.rglob("*.md"))
    if not texts:
        parser.error(f"{options.corpus} has no Markdown in pairs/ or genres/")
    if "common-words" in options.only:
        count_words(texts, MODELS / "common-words.txt")
    if "pages" in options.only:
        documents = read_pages(options.corpus, options.scans, options.jobs)
        ship("stop-words", fit_stop_words([one for one in documents if one.document.layout.route == "image"]))
        ship("wholeness", fit_wholeness(documents))
    if "phrases" in options.only:
        ship("phrases", fit_phrases(build_document(read_layout(path)) for path in texts[::2]))
    if "summarizers" in options.only:
        with Pool(options.jobs) as pool:
            articles, others = (read_dataset(find_pairs(folder), pool).examples for folder in folders)
        for kind in KINDS:  # the published kinds were made for articles
            save_model(train(articles + others if kind == "sections" else articles, kind), MODELS / f"{kind}.json")


def ship(name: str, curves: Curves) -> None:
    (MODELS / f"{name}.json").write_text(readable_json(curves.to_json()), "utf-8")
    shipped_curves.cache_clear()


if __name__ == "__main__":
    main()
