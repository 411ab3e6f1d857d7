"""How long a question over an indexed folder takes. It needs the model, by DOCSUM_MEANING_MODEL.

The documents are indexed in a temporary home. Their vectors are random, which saves minutes and changes no cost.
"""

import argparse
import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from docsum_gui.core.transcript import Transcript
from docsum_gui.jobs.questions import ask_folder, index_passages
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.store.meaning import DIMENSIONS
from docsum_gui.store.passages import block_without_vectors, keep_vectors
from docsum_gui.structure.build import build_document

QUESTIONS = ("Why did the patients stop taking the drug?", "cells", "How does warm water change the growth of fish?")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="Markdown files, at any depth")
    parser.add_argument("--pages", type=int, default=5000)
    options = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ["DOCSUM_HOME"] = home
        names, pages, sentences, dice = [], 0, 0, np.random.default_rng(0)
        for path in sorted(options.folder.rglob("*.md")):
            if pages < options.pages:
                document = build_document(read_layout(path))
                index_passages(name := str(path), document, Transcript.of_layer(document.words.text or ()))
                while block := block_without_vectors(name):
                    keep_vectors(block, dice.integers(-22, 23, (len(block), DIMENSIONS), np.int8))
                names.append(name)
                pages, sentences = pages + len(document.layout.pages), sentences + len(document.sentences)
        times = [timed(question, names) for question in QUESTIONS * 3]
    print(f"{len(names):,} documents, {pages:,} pages, {sentences:,} sentences")
    print(f"the first question, which loads the model: {times[0]:.0f} ms of CPU; then {median(times[1:]):.0f} ms")


def timed(question: str, names: list[str]) -> float:
    start = time.process_time()
    ask_folder(question, names)
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    main()
