"""Documents as docsum reads them, each word beside its truth."""

import gzip
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from docsum_gui.core.document import Document
from docsum_gui.core.layout import Route
from docsum_gui.core.words import Ints
from docsum_gui.structure.build import build_document
from workshop.fit_structure.examples import read_layout
from workshop.fit_structure.labels import true_words
from workshop.holdout import is_held_out


@dataclass(frozen=True)
class LabelledDocument:
    path: Path
    document: Document
    truth: dict[str, Any]  # the content of NAME.truth.json.gz
    true_word: Ints  # for each of the document's words, or -1

    @property
    def texts(self) -> list[str]:
        """What each of the document's words really says."""
        return [self.truth["words"][index][5] if index >= 0 else "" for index in self.true_word.tolist()]


def read_folders(folders: list[Path], route: Route, jobs: int | None) -> list[LabelledDocument]:
    """Those of the folders' documents that have running text and are not held out."""
    paths = [path for folder in folders for path in sorted(folder.iterdir()) if path.suffix in (".pdf", ".tif")]
    paths = [path for path in paths if not is_held_out(path)]
    with ProcessPoolExecutor(jobs) as pool:
        documents = tqdm(pool.map(read_labelled, paths, [route] * len(paths)), total=len(paths), disable=None)
        return [labelled for labelled in documents if labelled.document.sentences]


def read_labelled(path: Path, route: Route) -> LabelledDocument:
    truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
    layout = read_layout(path, route)
    return LabelledDocument(path, build_document(layout), truth, true_words(layout, truth))
