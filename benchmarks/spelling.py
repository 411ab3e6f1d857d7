"""How well `docsum analyze --text` spells the words that are seen first, and whether it knows when it is wrong.

    python -m benchmarks.spelling SCAN... [--missed]
    python -m benchmarks.spelling --dot-matrix TEXT

Beside each scan lies its truth: NAME.truth.json.gz, or NAME.pages.txt and perhaps NAME.parts.json. Words are compared
by their letters and digits. `--dot-matrix` prints a text file in faces that the networks did not learn from.
"""

import argparse
import gzip
import json
import re
import tempfile
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import compress, product
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from docsum_gui.core.transcript import DOUBTFUL, with_extra_words
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.pages.source import Source

TITLE_LINES = 8  # at the top of its page, within which a chapter's title stands
DOT_FACES = {"9-pin": (ImageFont.load_default_imagefont(), 5, 4.2), "24-pin": (ImageFont.load_default(18), 2.3, 2.3)}
DOT_SIZES = {"pale": 0.42, "inked": 0.65}  # a dot's radius, over the step from dot to dot
LINES, COLUMNS = 50, 72  # of a dot-matrix page

Verdicts = Iterator[tuple[str, str, bool]]  # a measure, a word, and whether it counts for the measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scans", nargs="*", type=Path)
    parser.add_argument("--dot-matrix", type=Path, metavar="TEXT")
    parser.add_argument("--missed", action="store_true", help="list the words of titles that are missed")
    options = parser.parse_args()
    if options.dot_matrix:
        with tempfile.TemporaryDirectory() as scratch:
            for face, size in product(DOT_FACES, DOT_SIZES):
                print(f"{face}, {size}")
                report([print_in_dots(options.dot_matrix, face, size, Path(scratch, "page.tif"))], False)
    report(options.scans, options.missed)


def report(scans: list[Path], missed: bool) -> None:
    right, counts = Counter[str](), Counter[str]()
    for scan in scans:
        for measure, word, counts_for in verdicts(scan, analyzed(scan)):
            right[measure] += counts_for
            counts[measure] += 1
            if missed and not counts_for and "title" in measure:
                print(f"{scan.stem}, {measure}: {word}")
    for measure, count in sorted(counts.items()):
        print(f"{measure:40}{100 * right[measure] / count:6.1f}% of {count}")


def analyzed(scan: Path) -> Analysis:
    survey = pipeline.survey_document(Request(Source((scan,)), "image", cache=False, text=True), None)
    pages = [pipeline.read_page(*task.arguments) for task in survey.page_tasks(survey.wanted)]
    return pipeline.finish(pipeline.merge_pages, survey, None, pages)


def words_of(text: str) -> list[str]:
    pieces = re.split(r"\s+|--+|[—–]", re.sub(r"(?<=\w)-\s*\n\s*", "", unicodedata.normalize("NFKC", text)))
    return [word for piece in pieces if (word := re.sub(r"[\W_]", "", piece).lower())]


def found(measure: str, true: str, read: str) -> Verdicts:
    spare = Counter(words_of(read))
    for word in words_of(true):
        spare[word] -= 1
        yield measure, word, spare[word] >= 0


def verdicts(scan: Path, analysis: Analysis) -> Verdicts:
    document, transcript = with_extra_words(analysis.document, analysis.transcript)
    layout, text = document.layout, list(transcript.text)
    page, boxes = layout.pages_of(rows := np.arange(len(text))), layout.page_boxes(rows)
    if (marked_up := scan.with_suffix(".truth.json.gz")).exists():
        truth = json.loads(gzip.decompress(marked_up.read_bytes()))
        pages = ["\n".join(word[5] for word in truth["words"] if word[0] == own) for own in range(len(layout.pages))]
        boxes, middles = (
            boxes / np.tile(layout.pages, 2)[page],
            boxes[:, 1::2].mean(axis=1) / np.array(layout.pages)[page, 1],
        )
        for span in (truth["title"], *(heading["words"] for heading in truth["headings"])):
            true, under = [truth["words"][at] for at in span if truth["words"][at][0] >= 0], np.zeros(len(text), bool)
            for own, x0, y0, x1, y1, _ in true:
                under |= (page == own) & (boxes[:, 0] < x1) & (boxes[:, 2] > x0) & (middles > y0) & (middles < y1)
            printed = "\n".join(word[5] for word in true)
            yield from found("words of titles and headings", printed, "\n".join(filter(None, compress(text, under))))
    else:
        pages = scan.with_suffix(".pages.txt").read_text("utf-8").split("\f")
    if (parts := scan.with_suffix(".parts.json")).exists():
        for start in json.loads(parts.read_text("utf-8"))["starts"]:
            own = np.flatnonzero(page == start["pages"][1])
            baselines = layout.words.baseline[own]
            top = own[
                baselines <= np.sort(baselines[np.diff(layout.words.line[own], prepend=-1) != 0])[:TITLE_LINES][-1]
            ]
            yield from found("words of chapter titles", start["title"], " ".join(text[row] for row in top))
    for part in document.parts:
        if part.name and part.title is not None:
            yield from found(
                "words of titles that their names have", " ".join(text[row] for row in part.title), part.name
            )
    for own, true in enumerate(pages[: len(layout.pages)]):
        lines = np.split(rows := np.flatnonzero(page == own), np.flatnonzero(np.diff(layout.words.line[rows])) + 1)
        yield from found("words", true, "\n".join(" ".join(text[row] for row in line) for line in lines))
    yield from doubts(analysis, pages)


def doubts(analysis: Analysis, pages: list[str]) -> Verdicts:
    """A word is right if its page has it. The truth has broken words whole, and may lack running heads and figures."""
    words, text = analysis.layout.words, list(analysis.transcript.text)
    true = [{*words_of(page), *words_of(page.replace("\n", " "))} for page in pages]
    on_page, read = analysis.layout.pages_of(np.arange(len(text))), list(map(words_of, text))
    right = np.array([true[page].issuperset(own) for own, page in zip(read, on_page, strict=True)])
    others, others_right = np.bincount(words.line)[words.line] - 1, np.bincount(words.line, right)[words.line] - right
    judged = (others_right >= np.maximum(others / 2, 1)) & ~words.continues
    judged &= words.line != words.line[np.searchsorted(words.leaf, words.leaf)]
    for row in np.flatnonzero(judged).tolist():
        if read[row] and not text[row].endswith("-"):
            measure = "right words marked" if right[row] else "wrong words marked"
            yield measure, text[row], bool(analysis.transcript.confidence[row] < DOUBTFUL)


def print_in_dots(source: Path, face: str, size: str, path: Path) -> Path:
    """A page at 300 dpi and ten letters to the inch, on which each pixel of a small face is a dot. Its truth too."""
    (font, across, down), rng = DOT_FACES[face], np.random.default_rng(0)
    text = source.read_text("utf-8").encode("ascii", "ignore").decode()
    lines = textwrap.wrap(" ".join(re.sub("[#*_]", "", text).split()), COLUMNS)[:LINES]
    page = np.zeros((3300, 2550), np.uint8)
    for number, line in enumerate(lines):
        for place, letter in enumerate(line):
            cell = Image.new("1", (24, 24))
            ImageDraw.Draw(cell).text((0, 0), letter, 1, font)
            width = font.getlength(letter) * across
            dots = np.argwhere(cell)[:, ::-1] * (across * min(30 / width, 1), down)
            dots += rng.normal((200 + 30 * place + max(30 - width, 0) / 2, 250 + 54 * number), 0.3, dots.shape)
            for dot in np.rint(16 * dots).astype(int).tolist():
                cv2.circle(page, dot, round(16 * DOT_SIZES[size] * down), 255, cv2.FILLED, cv2.LINE_AA, 4)
    sensed = cv2.GaussianBlur(page, (0, 0), 0.8) + rng.normal(0, 12, page.shape)
    Image.fromarray(sensed < 128).save(path, dpi=(300, 300), compression="group4")
    path.with_suffix(".pages.txt").write_text("\n".join(lines), "utf-8")
    return path


if __name__ == "__main__":
    main()
