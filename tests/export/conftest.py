"""Extracts whose structure is the typesetter's truth, so that these tests fail only for faults of the exports."""

import shutil
import subprocess
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from docsum_gui.core import document as model
from docsum_gui.core.document import Document, Figure, Heading, Part, Sentence
from docsum_gui.core.layout import Box, Layout, Leaf
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Words
from docsum_gui.pages.source import Source
from docsum_gui.pages.text.terms import spelled_columns
from docsum_gui.sheet.extract import Extract
from workshop.typeset import Role, Scanner, scan

CHOSEN = (0, 7, 15, 30, 44, -1)
UPRIGHT = np.eye(2, 3)


def true_blocks(truth):
    """One for each stretch of a true block down a column. Whatever is no running text is a sidebar."""
    words = truth.words
    starts = [
        row
        for row, (last, word) in enumerate(pairwise(words), 1)
        if (last.page, last.block) != (word.page, word.block) or word.baseline < last.baseline - 20
    ]
    blocks = []
    for rows in np.split(np.arange(len(words)), starts):
        first, boxes = words[rows[0]], np.array([words[row].box for row in rows])
        box = Box(*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0))
        role = model.Role.BODY if first.role is Role.BODY else model.Role.SIDEBAR
        blocks.append(model.Block(first.page, box, role, rows, box[::2]))
    return tuple(blocks)


def true_document(truth, *, text, matrix=UPRIGHT, pages=None):
    """The leaves are the truth's pages, and `matrix` says where they lie on the file's."""
    column = lambda name: np.array([getattr(word, name) for word in truth.words])  # noqa: E731
    texts, box = tuple(word.text for word in truth.words), column("box")
    core = box[:, 0::2].copy()
    core[:, 1] -= [0 if text else 0.7 * word.x_height * word.text.endswith("-") for word in truth.words]
    words = Words(
        *(column("page"), column("line"), box, core, column("baseline"), column("x_height")),
        *(column("bold"), column("italic")),
        **spelled_columns(texts, column("continues"))._asdict(),
        continues=column("continues"),
        covered=np.zeros_like(column("continues")),
        text=texts if text else None,
    )
    route = "text" if text else "image"
    leaves = tuple(Leaf(page, *size, np.array(matrix, float), route=route) for page, size in enumerate(truth.pages))
    caption = np.array(truth.having(Role.CAPTION)[:8])
    return Document(
        Layout(route, pages or truth.pages, leaves, words),
        blocks=true_blocks(truth),
        title=np.array(truth.title),
        abstract=tuple(Sentence(np.array(rows), 0) for rows in truth.abstract),
        headings=tuple(Heading(np.array(rows), truth.words[rows[0]].level) for rows in truth.headings),
        sentences=tuple(Sentence(np.array(rows), truth.words[rows[0]].paragraph) for rows in truth.sentences),
        figures=tuple(Figure(figure.page, figure.box, caption) for figure in truth.figures),
    )


@pytest.fixture(scope="session")
def extract_of():
    def make(path, truth, *, text=False, chosen=CHOSEN, password=None, **placement):
        document = true_document(truth, text=text, **placement)
        phrases = tuple(document.sentences[index].words[-2:] for index in (1, 2))
        chosen = tuple(sorted(index % len(document.sentences) for index in chosen))
        return Extract(Source((path,), password), document, chosen, phrases)

    return make


@pytest.fixture(scope="session")
def straight_scan(printed):
    return scan(printed, Scanner(blur=0.7, noise=9, threshold=142))


@pytest.fixture(scope="session")
def of_scan(extract_of, straight_scan, tmp_path_factory):
    return extract_of(straight_scan.save(tmp_path_factory.mktemp("scan") / "scan.tif"), straight_scan.truth)


@pytest.fixture(scope="session")
def of_text(extract_of, printed, printed_pdf):
    return extract_of(printed_pdf, printed.truth, text=True)


@pytest.fixture(scope="session")
def of_spelled_scan(of_scan, of_text):
    """With a perfect transcript, which doubts the third word of the first sentence."""
    confidence = np.ones(len(of_text.document.words))
    confidence[of_scan.document.sentences[0].words[2]] = 0.3
    return replace(of_scan, transcript=Transcript(of_text.document.words.text, confidence, "recognizer"))


@pytest.fixture(scope="session")
def of_bundle(of_text):
    """The article as two parts, of which the second begins with the first heading of the second page."""
    document = of_text.document
    split = next(index for index, one in enumerate(document.headings) if document.words.leaf[one.words[0]])
    title = document.headings[split].words
    first = next(index for index, one in enumerate(document.sentences) if one.words[0] > title[0])
    own = {"sentences": range(first, len(document.sentences)), "headings": range(split, len(document.headings))}
    parts = (
        Part(range(1), 0, True, document.title, "The first", sentences=range(first), headings=range(split)),
        Part(range(1, 2), int(title[0]), True, title, "The second: a/b", **own),
    )
    return replace(of_text, document=replace(document, parts=parts, labels=("iv", "135")), chosen=(0, first))


@pytest.fixture(scope="session")
def run_tool():
    def run(name, *arguments, stdin=None):
        if not shutil.which(name):
            pytest.skip(f"{name} is not installed")
        return subprocess.run([name, *map(str, arguments)], input=stdin, capture_output=True, check=True).stdout

    return run
