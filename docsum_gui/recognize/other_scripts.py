"""Has Tesseract spell the scripts that the recognizer does not, line by line, with the pack that reads them best."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.layout import Layout, Leaf
from docsum_gui.core.packed import PackedWords
from docsum_gui.core.scripts import UNSPACED
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Words
from docsum_gui.pages.files import keep_open
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.pages.source import Source
from docsum_gui.recognize import tesseract
from docsum_gui.recognize.page import LeafSpelling


class Packs(NamedTuple):
    name: str  # of the script
    usual: tuple[str, ...]  # named to a user who has none
    rarer: tuple[str, ...] = ()  # tried too, where they are installed


PACKS = {
    "Arab": Packs("Arabic or Persian", ("ara", "fas"), ("urd", "pus", "uig", "snd")),
    "Hebr": Packs("Hebrew", ("heb",), ("yid",)),
    "Deva": Packs("Devanagari", ("hin",), ("mar", "nep", "san")),
    "Hani": Packs("Chinese", ("chi_sim", "chi_tra")),
    "Jpan": Packs("Japanese", ("jpn",)),
    "Kore": Packs("Korean", ("kor",)),
}
MISSING = "The {} text cannot be spelled, searched or copied without Tesseract's language pack: install {}."
TRIAL_LINES = 5  # that each pack reads, if there is a choice
CORE = (1.6, 0.4)  # x-heights above and below a baseline, which no other line reaches
SLIVER = 1.2  # x-heights; a narrower row of a script without spaces may be part of its neighbour
LEAD = 0.06  # in confidence, of the usual pack: chi_tra is as sure of simplified text, and 0.18 surer of its own
PADDING = 0.15  # x-heights round each word's box that are kept; beyond lie the marks of other lines
MISCOUNT = 0.2  # share by which the letters read in a column may differ from its characters
RAW_LINE = "13"  # Tesseract's mode that looks for no line; it reads a little worse, but gives up on none
VERTICAL_BLOCK = "5"  # Tesseract's mode for columns
# What a token costs on its way to a row: for each x-height that it lies off, up to a limit; if only one of them ends in
# punctuation; and if it shares its row or a row is left out. Each pair is with spaces and without.
OFF, MOST_OFF, OTHER_ENDING, UNEVEN = (0.3, 0.02), 3, 1.0, (0.3, 1.5)
SPREAD_OUT = 0.2  # for each further row that a number or a Latin word takes up, as it does in full-width letters
_CHARACTER = re.compile(
    r"[(\[“‘「『（《〈【]*(?:[A-Za-z0-9]+(?:[ .,:/–-]+[A-Za-z0-9]+)*%?|\S)[)\]”’」』）》〉】。．、，；：？！.,;:?!]*"
)
ARABIC_SHARE = 0.1  # of the words; Arabic has a third that match, and Persian hardly any
_ARABIC = re.compile("^[وب]?ال|^لل|ة")
_FOR_COMMA = re.compile("[«»,]$")  # the Arabic pack has none, and reads it as one of these
_PUNCTUATED = re.compile(r"[.,;:?!،؛؟۔।|。．、，；：？！]\W*$")


def packs_for(script: str, vertical: bool, chosen: str | None = None) -> list[str]:
    """The installed packs that may read a script, or of those only what the user has `chosen`."""
    installed, packs = tesseract.languages(), (*PACKS[script].usual, *PACKS[script].rarer)
    named = [pack for pack in packs if pack in (chosen or "").replace("_vert", "").split("+")]
    return [code for pack in named or packs if (code := pack + "_vert" * vertical) in installed]


def read_leaf(raster: Raster, leaf: Leaf, words: Words, chosen: str | None = None) -> LeafSpelling:
    """The text of each of a leaf's words, in logical order. All are empty and doubtful if no pack is installed."""
    script, vertical = words.main_script(np.arange(len(words))), leaf.direction == "ttb"
    text, sureness = [""] * len(words), np.zeros(len(words), np.float32)
    if not (packs := packs_for(script, vertical, chosen)):
        return LeafSpelling(PackedWords(text), sureness, {})
    paper, scale = tesseract.straightened(raster, leaf, words)
    lines = Runs.of(words.line).split(np.arange(len(words)))
    pictures, spans = zip(*(_line_picture(paper, words, rows, scale) for rows in lines), strict=True)
    read = _read_lines(leaf, pictures, list(map(len, lines)), packs)
    for rows, picture, span, found in zip(lines, pictures, spans, read, strict=True):
        along = found.boxes[:, ::2]
        along = picture.shape[1] - along[:, ::-1] if leaf.direction == "rtl" else along
        tokens, places, chances = _tokens(found, along, script in UNSPACED)
        size = scale * float(words.size[rows[0]])
        is_punctuated = words.ending[rows, Ending.PERIOD : Ending.HYPHEN].sum(axis=1) > 0.5
        homes = rows[align(tokens, places / size, span / size, is_punctuated, script in UNSPACED)]
        sureness[rows] = _may_be_empty(along / size, span / size, script)
        for row, token in zip(homes.tolist(), tokens, strict=True):
            text[row] = _joined(text[row], token, script)
            sureness[row : min(row + (_most_rows(token) if script in UNSPACED else 1), rows[-1] + 1)] = 1
        np.minimum.at(sureness, homes, chances)
    for row in np.flatnonzero(words.ending[:, Ending.COMMA] > 0.9) if script == "Arab" else ():
        text[row] = _FOR_COMMA.sub("،", text[row])
    return LeafSpelling(PackedWords(text), sureness, {})


def read_rows(source: Source, layout: Layout, rows: Ints, chosen: str | None = None) -> Transcript:
    """One entry for each of those rows, which are in rising order. Only their lines are read."""
    file, words = keep_open(source, source.version()), layout.words
    wanted, text, confidence = np.flatnonzero(np.isin(words.line, words.line[rows])), list[str](), list[float]()
    for own in Runs.of(words.leaf[wanted]).split(wanted):
        leaf = layout.leaves[words.leaf[own[0]]]
        spelling = read_leaf(file.raster(leaf.page), leaf, words.take(own), chosen)
        text, confidence = [*text, *spelling.text], [*confidence, *spelling.sureness]
    places, missing = wanted.searchsorted(rows), missing_packs(layout, rows)
    return Transcript([text[place] for place in places], np.take(confidence, places), "tesseract", missing)


def _line_picture(paper: Pixels, words: Words, rows: Ints, scale: float) -> tuple[Pixels, Floats]:
    """One line alone on white, along the leaf's axes, and where each of its words begins and ends there."""
    size, baseline, boxes = words.size[rows], words.baseline[rows], words.box[rows]
    top, bottom = np.minimum(boxes[:, 1], baseline - CORE[0] * size), np.maximum(boxes[:, 3], baseline + CORE[1] * size)
    kept = np.column_stack([boxes[:, 0], top, np.maximum(boxes[:, 2], np.append(boxes[1:, 0], 0)), bottom])
    kept = np.rint((kept + PADDING * size[:, None] * (-1, -1, 1, 1)) * scale).astype(int).clip(0, paper.shape[::-1] * 2)
    left, top = kept[:, :2].min(axis=0) - tesseract.BORDER
    picture = np.full((kept[:, 2:].max(axis=0) + tesseract.BORDER - (left, top))[::-1], 255, np.uint8)
    for x0, y0, x1, y1 in kept[~words.covered[rows]]:
        picture[y0 - top : y1 - top, x0 - left : x1 - left] = paper[y0:y1, x0:x1]
    return picture, boxes[:, ::2] * scale - left


def _read_lines(leaf: Leaf, pictures: Sequence[Pixels], counts: list[int], packs: list[str]) -> list[tesseract.Found]:
    """The words of each line, which has so many rows, with boxes whose x runs along it.

    Tesseract gives up on some lines, and takes some columns for several. Those are read again as they are.
    """
    vertical = leaf.direction == "ttb"
    printed = [np.ascontiguousarray(leaf.as_printed(picture)) for picture in pictures]
    mode = VERTICAL_BLOCK if vertical else tesseract.ONE_LINE
    read = tesseract.read(printed, pack := _best_pack(printed, packs, mode), mode)
    letters = np.array([sum(map(str.isalnum, "".join(found.text))) for found in read]) / counts
    if vertical:  # its pack reads a raw line lying on its side
        read, printed = [found._replace(boxes=found.boxes[:, [1, 0, 3, 2]]) for found in read], list(pictures)
    if lost := np.flatnonzero(np.abs(letters - 1) > MISCOUNT if vertical else letters < 0.5).tolist():
        for line, found in zip(lost, tesseract.read([printed[line] for line in lost], pack, RAW_LINE), strict=True):
            read[line] = found
    return read


def _best_pack(pictures: Sequence[Pixels], packs: Sequence[str], mode: str) -> str:
    """That of which Tesseract is surest on the longest lines.

    The Arabic pack is as sure of Persian, which it spells wrongly, so Arabic is told by its article and its endings.
    """
    longest = sorted(pictures, key=lambda picture: -max(picture.shape))[:TRIAL_LINES]

    def sureness(pack: str) -> float:
        read, lead = tesseract.read(longest, pack, mode), LEAD * (pack == packs[0])
        lengths = np.array([len(word) for found in read for word in found.text])
        return float(lengths @ np.concatenate([found.confidence for found in read])) / max(lengths.sum(), 1) + lead

    if packs[0] == "ara" and len(packs) > 1:
        words = [word for found in tesseract.read(longest, "ara", mode) for word in found.text]
        packs = (
            packs[:1] if sum(bool(_ARABIC.search(word)) for word in words) >= ARABIC_SHARE * len(words) else packs[1:]
        )
    return max(packs, key=sureness) if len(packs) > 1 else packs[0]


def _tokens(found: tesseract.Found, along: Floats, unspaced: bool) -> tuple[list[str], Floats, Floats]:
    """What Tesseract read, cut as our rows are, with the middle of each along the line and its confidence."""
    if not unspaced or not found.text:
        return found.text, along.mean(axis=1), found.confidence
    line, places, chances = "", list[float](), list[float]()
    for word, (start, stop), chance in zip(found.text, along, found.confidence, strict=True):
        word = " " * (line[-1:] + word[0]).encode().isalpha() + word
        line, chances = line + word, chances + [chance] * len(word)
        places += np.linspace(start, stop, 2 * len(word) + 1)[1::2].tolist()
    tokens = list(_CHARACTER.finditer(line))
    middles = [(token.start() + token.end() - 1) // 2 for token in tokens]
    return [token[0] for token in tokens], np.take(places, middles), np.take(chances, middles)


def align(tokens: Sequence[str], places: Floats, spans: Floats, is_punctuated: Bools, unspaced: bool) -> Ints:
    """The word that each token belongs to, keeping their order, by Viterbi's algorithm. Lengths are in x-heights.

    Tesseract's boxes are often out by a character, so that overlap alone would not do.
    """
    off = np.maximum(spans[:, 0] - places[:, None], places[:, None] - spans[:, 1]).clip(0)
    endings = np.array([bool(_PUNCTUATED.search(token)) for token in tokens], bool)
    costs = np.minimum(OFF[unspaced] * off, MOST_OFF) + OTHER_ENDING * unspaced * (endings[:, None] != is_punctuated)
    uneven, word = UNEVEN[unspaced], np.arange(len(spans))
    steps = word - word[:, None]
    moves = np.where(steps < 0, np.inf, uneven * np.abs(steps - 1))
    spread_out = np.where(steps > 0, SPREAD_OUT * (steps - 1), np.inf)
    total, choices = uneven * word, []
    for number, cost in enumerate(costs):
        if number:
            reached = total[:, None] + np.where(
                steps <= _most_rows(tokens[number - 1]), np.minimum(moves, spread_out), moves
            )
            choices.append(reached.argmin(axis=0))
            total = reached.min(axis=0)
        total = total + cost
    homes = [int((total + uneven * word[::-1]).argmin())]
    for choice in reversed(choices):
        homes.append(choice[homes[-1]])
    return np.array(homes[::-1][: len(tokens)], int)


def _most_rows(token: str) -> int:
    return max(sum(letter.isascii() for letter in token), 1)


def _may_be_empty(along: Floats, spans: Floats, script: str) -> Bools:
    """Which rows lose nothing if they get no text, as they lie within a word that went to their neighbour."""
    if script in UNSPACED:
        return spans[:, 1] - spans[:, 0] < SLIVER
    middle = spans.mean(axis=1)[:, None]
    return ((along[:, 0] < middle) & (middle < along[:, 1])).any(axis=1)


def _joined(before: str, token: str, script: str) -> str:
    """Tesseract parts Korean syllables, and sets some punctuation apart."""
    pair = before[-1:] + token[0]
    is_spaced = pair.isascii() if script in (*UNSPACED, "Kore") else True
    return before + " " * (len(pair) == 2 and pair.isalnum() and is_spaced) + token


def transcribe(
    layout: Layout, leaves: Sequence[LeafSpelling], others: Callable[[Layout, Sequence[LeafSpelling]], Transcript]
) -> Transcript:
    """`leaves` hold the layout's words in order. Those that do not come from `read_leaf` are left to `others`."""
    words = layout.words
    is_ours = words.caseless
    firsts, rest = Runs.of(words.leaf).first, np.flatnonzero(~is_ours)
    transcript = tesseract.transcribe(layout, leaves)
    if len(rest):
        theirs = [leaf for leaf, first in zip(leaves, firsts, strict=True) if not is_ours[first]]
        spelled, text = others(replace(layout, words=words.take(rest)), theirs), np.array(transcript.text, object)
        text[rest], transcript.confidence[rest] = spelled.text, spelled.confidence
        transcript = replace(transcript, text=text.tolist(), warnings=spelled.warnings)
    missing = missing_packs(layout, firsts[is_ours[firsts]])
    return replace(transcript, warnings=transcript.warnings + missing, lacks_pack=bool(missing))


def missing_packs(layout: Layout, rows: Ints) -> tuple[str, ...]:
    """The one message that names what must be installed to spell those words, if anything must."""
    words = layout.words
    kinds = {(words.script[row].decode(), layout.leaves[words.leaf[row]].direction == "ttb") for row in rows}
    if not (lacking := sorted(kind for kind in kinds if not packs_for(*kind))):
        return ()
    names = " and ".join(dict.fromkeys(PACKS[script].name for script, _ in lacking))
    packages = (
        " or ".join(f"tesseract-ocr-{pack.replace('_', '-')}{'-vert' * vertical}" for pack in PACKS[script].usual)
        for script, vertical in lacking
    )
    return (MISSING.format(names, ", and ".join(packages)),)
