"""Rebuild models/stop-words.json and models/wholeness.json from documents beside their *.truth.json.gz."""

import argparse
from pathlib import Path

from docsum_gui.summary.curves import Curves, shipped_curves
from docsum_gui.summary.models import readable_json
from workshop.fit_summarizer.labelled import read_folders
from workshop.fit_summarizer.stop_words import fit_stop_words
from workshop.fit_summarizer.wholeness import fit_wholeness

MODELS = Path(__file__).parents[2] / "models"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m workshop.fit_summarizer", description=__doc__)
    parser.add_argument("scans", type=Path, nargs="+", help="folders to read from pixels")
    parser.add_argument("--printed", type=Path, nargs="*", default=[], help="folders to read by their text layers")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    scans = read_folders(options.scans, "image", options.jobs)
    ship("stop-words", fit_stop_words(scans))
    ship("wholeness", fit_wholeness(scans + read_folders(options.printed, "text", options.jobs)))


def ship(name: str, curves: Curves) -> None:
    (MODELS / f"{name}.json").write_text(readable_json(curves.to_json()), "utf-8")
    shipped_curves.cache_clear()  # wholeness is fitted with the new stop words


if __name__ == "__main__":
    main()
