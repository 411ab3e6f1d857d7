"""Finds the labelled pairs in a folder, by their names alone."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from docsum_gui.core.errors import TrainingError, cause_of
from docsum_gui.pages.formats.names import PAGE_SUFFIXES, TEXT_SUFFIXES
from docsum_gui.pages.walk import is_output, walk
from docsum_gui.training.labels import LABELS_SUFFIX

SUMMARY_SUFFIX = ".summary.txt"
LABEL_SUFFIXES = (LABELS_SUFFIX, SUMMARY_SUFFIX)  # of both, the reader's own marks win


class Pair(NamedTuple):
    document: Path
    label: Path
    group: str  # its subfolder; empty for the folder itself

    @property
    def is_marked(self) -> bool:
        """Whether the label holds marks, and not a typed summary."""
        return self.label.name.lower().endswith(LABELS_SUFFIX)


class Problem(NamedTuple):
    path: Path
    cause: str


class PairListing(NamedTuple):
    pairs: tuple[Pair, ...]
    problems: tuple[Problem, ...]


def find_pairs(folder: Path) -> PairListing:
    """At any depth, in an order that does not depend on the case of names or on extensions."""
    if not os.path.isdir(folder):  # noqa: PTH112, which may raise
        raise TrainingError(f"{folder} is not a folder")
    found: list[Pair | Problem] = []

    def unlisted(error: OSError) -> None:
        found.append(Problem(Path(error.filename), f"the folder cannot be read: {cause_of(error)}"))

    for parent, names in walk(folder, unlisted):
        group = next(iter(parent.relative_to(folder).parts), "")
        found += _paired([parent / name for name in sorted(names)], group)
    pairs = tuple(item for item in found if isinstance(item, Pair))
    return PairListing(pairs, tuple(item for item in found if isinstance(item, Problem)))


def _paired(files: list[Path], group: str) -> Iterator[Pair | Problem]:
    documents, labels = defaultdict(list), defaultdict(list)
    for file in files:
        name = normalize("NFC", file.name.lower())
        if suffix := next(filter(name.endswith, LABEL_SUFFIXES), None):
            labels[name.removesuffix(suffix)].append(file)
        elif not is_output(file):
            documents[Path(name).stem].append(file)
    for name in sorted({*documents, *labels}):
        yield from _of_one_name(documents[name], labels[name], group)


def _of_one_name(files: list[Path], labels: list[Path], group: str) -> Iterator[Pair | Problem]:
    label = min(labels, key=lambda label: label.suffix.lower() != ".json", default=None)
    # Marks are made on pages, and a summary is best aligned with text.
    marked = label is not None and label.suffix.lower() == ".json"
    suffixes = PAGE_SUFFIXES + TEXT_SUFFIXES if marked else TEXT_SUFFIXES + PAGE_SUFFIXES
    documents = [file for suffix in suffixes for file in files if file.suffix.lower() == suffix]
    if label is None:
        for file in documents:
            yield Problem(file, f"it has no {file.stem}{SUMMARY_SUFFIX} or {file.stem}{LABELS_SUFFIX} beside it")
    elif not files:
        yield from (Problem(label, "it has no document of the same name beside it") for label in labels)
    else:
        document, *spare = documents or files[:1]  # a file is opened by its content, whatever its extension
        yield Pair(document, label, group)
        yield from (Problem(file, f"{label.name} is used for {document.name} instead") for file in spare)
        yield from (Problem(other, f"{label.name} is used instead") for other in labels if other != label)
