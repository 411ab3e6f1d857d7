"""Scanned lines as the networks see them: windows with their script and pose, and strips with their marks."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from docsum_gui.core.scripts import CASELESS, UNKNOWN, script_of
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.files import PageFile, keep_open
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import Source
from docsum_gui.vision.geometry.leaves import cut_leaves
from docsum_gui.vision.lines.finding import TextLines
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT, Sampler, Strip, cut_strip
from docsum_gui.vision.scripts.networks import SCRIPTS, STRIDE, WINDOW, Mark, Pose, cut_windows
from workshop.fit_scripts.typesetter import MIDDLE, SQUARE, Line, Page, Paragraph, typeset
from workshop.fit_scripts.wording import LANGUAGES, Writer, random_style
from workshop.holdout import is_held_out
from workshop.typeset.scanner import SCANNERS, random_scanner, sense

LINES, MEASURE = 10, 56  # of a specimen; it is small, so that many typefaces and scanners are seen
LEAST_GAP = 1.6  # columns on either side of the place where two words meet, even if they touch
# How far a strip may be off: the spread of its baseline in x-heights, and of the logarithm of its size.
ROUGH, EXACT = (0.24, 0.26), (0.05, 0.06)
PALE = 0.2  # share of the bilevel scans that lose their hairlines
REAL_WINDOWS = 80  # from each real page


class Windows(NamedTuple):
    pixels: Pixels
    script: Ints
    pose: Ints
    measures: Floats  # (n, 2): as the network gives them, or NaN where they are not known


class Columns(NamedTuple):
    pixels: Pixels
    script: Ints  # of every STRIDE columns, in CASELESS
    mark: Ints  # likewise


T = TypeVar("T", Windows, Columns)


def specimen(code: str, seed: int) -> tuple[Windows, Columns | None]:
    """Set and scan a few lines of a language, and cut them."""
    dice, rng = Random(seed), np.random.default_rng(seed)
    style = replace(random_style(code, dice), measure=MEASURE, lines=LINES, margin=4)
    writer = Writer(code, dice, style.direction)
    paragraphs = [Paragraph([writer.sentence(11) for _ in range(7)]) for _ in range(2)]
    page = typeset(paragraphs, style)[0]
    shade, scale = _scanned(page, seed, rng)
    script = LANGUAGES[code].script if LANGUAGES[code].script in SCRIPTS else UNKNOWN
    windows = [_windows(page, shade, scale, SCRIPTS.index(script), rng) for _ in range(2)]
    across = cv2.resize(shade, None, fx=(zoom := rng.uniform(0.4, 0.75) / scale), fy=zoom, interpolation=cv2.INTER_AREA)
    across = across[:, ::-1] if page.direction == "rtl" else across
    corners = rng.integers(40, np.array(across.shape) - (WINDOW + 30, ROWS + 40), (12, 2))
    pixels = np.array([across[y : y + WINDOW, x : x + ROWS][:, ::-1] for y, x in corners])
    windows.append(_labelled(pixels, SCRIPTS.index(script), Pose.ACROSS))
    if script not in CASELESS:
        return joined(windows), None
    strip = _cut(page, shade, scale, rng)[0]
    count = len(strip.pixels) // STRIDE
    mark = np.concatenate([_marks(line, strip, number, scale) for number, line in enumerate(page.lines)])
    scripts = np.full(count, CASELESS.index(script), np.int8)
    return joined(windows), Columns(strip.pixels[: count * STRIDE], scripts, mark[1::STRIDE])


def joined(parts: list[T]) -> T:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def _scanned(page: Page, seed: int, rng: np.random.Generator) -> tuple[Pixels, float]:
    """The page's shade, and its pixels to one of the typesetter's."""
    scanner = SCANNERS["clean"] if rng.random() < 0.15 else random_scanner(seed)
    if scanner.threshold and rng.random() < PALE:
        scanner = replace(scanner, threshold=int(rng.integers(95, 125)))
    scale = scanner.dpi[0] / 300 * rng.uniform(0.85, 1.3)
    image = cv2.resize(255 - page.ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    image = sense(image, replace(scanner, dust=scanner.dust // 5, shadow=0), rng)
    paper, ink = np.percentile(image[::3, ::3], (60, 1))
    return np.interp(np.arange(256), (min(ink, paper - 60), paper - 12), (255, 0)).astype(np.uint8)[image], scale


def _cut(
    page: Page, shade: Pixels, scale: float, rng: np.random.Generator, middle: float | None = None
) -> tuple[Strip, Floats]:
    """The strip with each line a little off, and the measures that say how far.

    It is rough if the `middle` of the letters is given, in x-heights. That is then at the strip's middle, give or take,
    so that their place does not tell which way up they are.
    """
    sides = [(line.words[0].box[0], line.words[-1].box[2], line.baseline, line.size) for line in page.lines]
    left, right, baseline, size = np.array(sides).T * scale
    measures = (
        rng.normal(0, 1, (len(size), 2)) * (ROUGH if middle else EXACT) * rng.choice([0.4, 1, 1.2], (len(size), 1))
    )
    if middle:
        measures[:, 0] += (ROWS / 2 - BASELINE) / X_HEIGHT + middle * np.exp(measures[:, 1])
    x_height = size * np.exp(-measures[:, 1])
    curve = np.outer(baseline - measures[:, 0] * x_height, np.eye(5)[0])
    lines = TextLines(left, right, (left + right) / 2, curve, x_height, np.full(len(size), 9))
    return cut_strip(Sampler(shade, np.eye(2, 3)), lines, x_height, np.empty((0, 3))), measures


def _windows(page: Page, shade: Pixels, scale: float, script: int, rng: np.random.Generator) -> Windows:
    strip, measures = _cut(page, shade, scale, rng, MIDDLE if SCRIPTS[script] in SQUARE else 0.6)
    middles = _along_lines(strip, rng.integers(0, len(strip.line), 9 * len(page.lines)))
    # A window on a number or a Latin word tells no script, but must be measured all the same.
    line, x = strip.line[middles], strip.x[middles] / scale
    texts = [
        "".join(word.text for word in page.lines[its].words if word.box[0] - 25 < at < word.box[2] + 25)
        for its, at in zip(line, x, strict=True)
    ]
    scripts = np.array([script if not script or script_of(text) != "Latn" else -1 for text in texts], int)
    pixels = cut_windows(strip.pixels, middles)[:, :: -1 if page.direction == "rtl" else 1]
    pose = np.full(len(line), Pose.VERTICAL if page.direction == "ttb" else Pose.UPRIGHT)
    return Windows(pixels, scripts, pose, measures[line].astype(np.float32))


def _along_lines(strip: Strip, columns: Ints) -> Ints:
    line, x = strip.line[columns], strip.x[columns]
    return columns[(x > strip.lines.left[line]) & (x < strip.lines.right[line])]


def _labelled(pixels: Pixels, script: int, pose: int) -> Windows:
    count = len(pixels)
    return Windows(pixels, np.full(count, script), np.full(count, pose), np.full((count, 2), np.nan, np.float32))


def _marks(line: Line, strip: Strip, number: int, scale: float) -> Ints:
    """The Mark of each column of one line. Punctuation has the white that parts it from its word."""
    unit = strip.x_height[number] / X_HEIGHT / scale
    x = strip.x[strip.line == number] / scale
    marks = np.full(len(x), Mark.GAP, np.int8)
    for word in line.words:
        last_letter = max((n for n, (mark, *_) in enumerate(word.marks) if mark <= Mark.DIGIT), default=-1)
        done = word.box[0]
        for n, (mark, start, stop) in enumerate(word.marks):
            is_inner = mark >= Mark.CLOSER and n < last_letter
            first = min(done, start if mark < Mark.CLOSER else stop - 5 * unit)
            marks[(x >= first) & (x < stop + unit)] = Mark.LETTER if is_inner else mark
            done = stop + unit
    for before, after in pairwise(line.words):
        marks[np.abs(x - (before.box[2] + after.box[0]) / 2) < LEAST_GAP * unit] = Mark.GAP
    return marks


def real_windows(corpus: Path, pages: int) -> Iterator[Windows]:
    """Of real Latin and Greek print, whose wear, tables and handwriting must not pass for another script."""
    rng = np.random.default_rng(0)
    files = [*corpus.glob("books/*.tif"), *corpus.glob("journals/*.pdf"), *corpus.glob("title-pages/*.tif")]
    for path in sorted(filterfalse(is_held_out, files)):
        file: PageFile = keep_open(source := Source((path,)), source.version())
        for page in rng.permutation(len(file.sizes))[:pages].tolist():
            for turns, pose in ((0, Pose.UPRIGHT), (1, -1))[: 1 + (page % 2)]:
                for strip in filter(None, (cut.strip for cut in cut_leaves(file.raster(page), turns))):
                    middles = _along_lines(strip, rng.integers(0, len(strip.line), REAL_WINDOWS // (1 + 2 * turns)))
                    yield _labelled(cut_windows(strip.pixels, middles), 0, pose)
    for archive in sorted(corpus.glob("lines/*.zip")):
        with zipfile.ZipFile(archive) as lines:
            names = sorted(name.removesuffix(".png") for name in lines.namelist() if name.endswith(".png"))
            for name in rng.permutation(names)[: 250 * pages]:
                picture = cv2.imdecode(np.frombuffer(lines.read(f"{name}.png"), np.uint8), 0)
                script = script_of(lines.read(f"{name}.gt.txt").decode())
                yield _labelled(_line_windows(picture, rng), SCRIPTS.index(script), Pose.UPRIGHT)


def _line_windows(picture: Pixels, rng: np.random.Generator) -> Pixels:
    """A few windows from the picture of one line."""
    zoom = ROWS * rng.uniform(0.8, 1.25) / len(picture)
    placing = np.array([[zoom, 0, 0], [0, zoom, BASELINE - 0.73 * zoom * len(picture) + rng.normal(0, 1.5)]])
    shade = cv2.warpAffine(cv2.blur(255 - picture, (2, 2)), placing, (max(round(picture.shape[1] * zoom), 1), ROWS))
    return cut_windows(shade.T, rng.integers(0, shade.shape[1], 5))
