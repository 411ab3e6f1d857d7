"""Tells a page's script and which way up it lies, and cuts its leaves accordingly.

Every page is first cut as if it were Latin. A glance at a few places settles that it is; only other pages cost more.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from docsum_gui.core.scripts import CASELESS, LATIN, UNSPACED
from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.clean.binarize import Binarized, binarize
from docsum_gui.vision.clean.page_ink import MIN_COMPONENT, PageInk, sort_ink
from docsum_gui.vision.clean.shade import as_bytes
from docsum_gui.vision.components import carried, find_components
from docsum_gui.vision.geometry.leaves import CutLeaf, cut_ink
from docsum_gui.vision.ink_loops import letter_size
from docsum_gui.vision.scripts.lines import Survey, lines_of_marks, recut, survey
from docsum_gui.vision.scripts.networks import SCRIPTS, Glances, Pose, cut_windows, glance_at

GLANCES = 16  # at a leaf; enough to meet a block that is a fifth of it
FIRST_GLANCES = slice(2, None, 3)  # of which these meet it once, and on most pages are all that is needed
LONG_LINE = 100  # columns of the strip; shorter lines, such as a table's cells, are glanced at only if all are
FEWEST_FOREIGN = 2  # of the glances, for a closer look
CLOSER_LOOK = 60  # windows, at most, that tell how a leaf lies
FOREIGN = np.log(0.1)  # the chance of Latin, from which a window is taken for something else
SURE = 0.75  # the chance from which a window, or a line, is taken to be in a script
MOST = 0.45  # share of the windows; numbers and Latin words take up some, and worn print leaves others in doubt
MOST_UNSPACED = 0.62  # likewise, and more, since any dense texture is a little like Chinese
FLAT = 0.4  # of the ink along the middle of lines; with more between them, they are a texture and no text
ONE_WAY = 0.7  # the mean chance of the likeliest pose; text lies one way, and what only resembles it any way
WHOLLY = 0.9  # the mean chance along a line
FEWEST_WINDOWS = 5  # that tell a script: three words
FEWEST_ALPHABETIC = 25  # and another alphabet, whose capitals a Latin title shares
BLOCK = 30  # windows, or three lines; so much of a second script has a leaf of its own
SURE_LINE = 4  # windows; a shorter line tells nothing against the rest of its leaf
MOST_EVIDENCE = 4  # the log odds that one window may count for
JUMBLED = 0.7  # the mean chance of an alphabet, below which lines that are in no other script may have been cut wrongly
VERTICAL = (Pose.VERTICAL, Pose.VERTICAL_UPSIDE_DOWN)
_IS_CASELESS = np.isin(SCRIPTS, CASELESS)


class _Verdict(NamedTuple):
    script: str
    pose: Pose
    share: float = 0  # of the windows, that are surely in the script


def find_leaves(raster: Raster, turns: int | None = None) -> list[CutLeaf]:
    """A page's leaves, each with its script, in reading order. Quarter `turns`, if given, set the page upright."""
    page = binarize(raster)
    cuts = cut_ink(raster, page, ink := sort_ink(page), turns)
    if not ink or not any(map(_may_be_foreign, cuts)):
        return cuts
    verdict = _verdict(cuts)
    if verdict.pose == Pose.ACROSS or (verdict.script in CASELESS and verdict.share < MOST):
        for other, turned in _other_cuts(raster, page, ink, cuts[0].leaf.quarter_turns):
            found = _verdict(turned, BLOCK)  # with so many tries, a little might be chance
            as_asked = turns is None or turned[0].leaf.quarter_turns == (turns - (found.pose in VERTICAL)) % 4
            is_likely = found.script in (CASELESS if other is ink else ("Hebr",))  # mended Latin is as dense as Chinese
            if is_likely and found.pose != Pose.ACROSS and found.share > MOST and as_asked:
                ink, cuts, verdict = other, turned, found
                break
    script, pose, _ = verdict
    if script == LATIN or pose == Pose.ACROSS:
        return cuts
    if turns is None and pose in (Pose.UPSIDE_DOWN, Pose.VERTICAL_UPSIDE_DOWN):
        cuts = cut_ink(raster, page, ink, (max(cuts, key=_length).leaf.quarter_turns + 2) % 4)
    if script not in CASELESS:
        return [replace(cut, script=script) for cut in cuts]
    vertical = script in UNSPACED and pose in VERTICAL
    return _in_own_script(raster, page, ink, cuts, script, vertical)


def _other_cuts(raster: Raster, page: Binarized, ink: PageInk, turns: int) -> Iterator[tuple[PageInk, list[CutLeaf]]]:
    """The page cut the other way; and both ways with its letters mended, as Hebrew's are once their hairlines fade."""
    yield ink, cut_ink(raster, page, ink, (turns - 1) % 4)
    side = round(ink.letter) | 1
    components = find_components(cv2.morphologyEx(as_bytes(ink.shade), cv2.MORPH_CLOSE, np.ones((side, side), "u1")))
    if letter := letter_size(components.boxes, upright=False):
        mended = replace(ink, components=components, letter=letter, usable=components.length > MIN_COMPONENT * letter)
        for more in (0, -1):
            yield mended, cut_ink(raster, page, mended, (turns + more) % 4)


def _length(cut: CutLeaf) -> int:
    return len(cut.strip.line) if cut.strip else 0


def _may_be_foreign(cut: CutLeaf) -> bool:
    if not (strip := cut.strip):
        return False
    length = np.bincount(strip.line)
    start = length.cumsum() - length
    worth = np.where(length > min(LONG_LINE, length.max() - 1), length - 64, 0).clip(0).cumsum()
    places = (np.arange(GLANCES) + 0.5) * (worth[-1] / GLANCES)
    line = worth.searchsorted(places)
    middles = start[line] + 26 + (worth[line] - places).astype(int)
    if np.exp(glance_at(cut_windows(strip.pixels, middles[FIRST_GLANCES])).script[:, 0]).min() > 0.5:
        return False
    return int((glance_at(cut_windows(strip.pixels, middles)).script[:, 0] < FOREIGN).sum()) >= FEWEST_FOREIGN


def _verdict(cuts: list[CutLeaf], fewest: int = FEWEST_WINDOWS) -> _Verdict:
    """The script, other than Latin, that most of the page is in or a whole block of it; and how that lies.

    Lines that look like no script at all are said to run across, since another turn may find better ones.
    """
    if not (cuts := [cut for cut in cuts if cut.strip]):
        return _Verdict(LATIN, Pose.UPRIGHT)
    seen = [survey(cut, CLOSER_LOOK) for cut in cuts]
    glances = Glances(*map(np.concatenate, zip(*(each.glances for each in seen), strict=True)))
    script = SCRIPTS[1 + int(np.exp(glances.script[:, 1:]).sum(axis=0).argmax())]
    own = _chances(glances, script) > SURE
    fewest = fewest if script in CASELESS else FEWEST_ALPHABETIC
    if own.sum() < fewest or not (
        own.mean() > (MOST_UNSPACED if script in UNSPACED else MOST) or _has_block(cuts, script)
    ):
        is_jumbled = len(own) >= BLOCK and (_chances(glances, LATIN) + _chances(glances, "Cyrl")).mean() < JUMBLED
        return _Verdict(LATIN, Pose.ACROSS if is_jumbled else Pose.UPRIGHT)
    profile = own @ np.vstack([each.ink for each in seen])
    if profile.min() > FLAT * profile.max() or np.exp(glances.pose[own]).mean(axis=0).max() < ONE_WAY:
        return _Verdict(LATIN, Pose.ACROSS)
    return _Verdict(script, Pose(int(glances.pose[own].clip(-MOST_EVIDENCE).sum(axis=0).argmax())), own.mean())


def _chances(glances: Glances, script: str) -> Floats:
    """Each window's chance of being in that script, or in one that shares many of its letters."""
    kin = next((scripts for scripts in (UNSPACED, ("Cyrl", "Grek")) if script in scripts), (script,))
    return np.exp(glances.script[:, list(map(SCRIPTS.index, kin))]).sum(axis=1)


def _has_block(cuts: list[CutLeaf], script: str) -> bool:
    """Whether several lines are in the script from end to end. Broken Latin print looks foreign only here and there."""
    windows = 0
    for seen in map(survey, cuts if script in CASELESS else ()):
        count, total = np.bincount(seen.line), np.bincount(seen.line, _chances(seen.glances, script))
        windows += count[(count >= SURE_LINE) & (total > WHOLLY * count)].sum()
    return windows >= BLOCK


def _in_own_script(
    raster: Raster, page: Binarized, ink: PageInk, cuts: list[CutLeaf], script: str, vertical: bool
) -> list[CutLeaf]:
    """Those leaves cut again for the script, and further ones for their blocks of Latin text."""
    leaves, usable = [], np.zeros(len(ink.usable), bool)
    for cut in cuts:
        if not (cut.strip and cut.side):
            leaves.append(cut)
            continue
        seen = survey(cut)
        is_latin = _latin_lines(seen) & (not vertical)
        if is_latin.any():
            boxes = carried(ink.components.boxes, cut.side.frame.matrix)
            line = lines_of_marks(boxes, seen.strip.lines, seen.strip.x_height)
            usable |= ink.usable & (line >= 0) & is_latin[line]
        if not is_latin.all():
            leaves.append(recut(cut, seen, ~is_latin, script, vertical))
    if usable.any():
        rest = cut_ink(raster, page, replace(ink, usable=usable), cuts[0].leaf.quarter_turns)
        leaves += [replace(cut, ink=ink) for cut in rest if cut.strip]
    first = max(leaves, key=lambda cut: (cut.script == script, _length(cut)))
    return sorted(leaves, key=lambda cut: float(first.leaf.from_page(_opening(cut)).sum()))


def _latin_lines(seen: Survey) -> Bools:
    """The lines of a leaf's blocks of Latin text. A short line goes with the nearest long one."""
    lines, count = seen.strip.lines, np.bincount(seen.line, minlength=len(seen.strip.lines))
    foreign = np.bincount(seen.line, np.exp(seen.glances.script) @ _IS_CASELESS, len(lines)) / count.clip(1)
    is_latin, is_sure = foreign < 1 - SURE, (count >= SURE_LINE) & (np.abs(foreign - 0.5) > SURE - 0.5)
    if count[is_sure & is_latin].sum() < BLOCK:
        return np.zeros(len(lines), bool)
    sure = np.flatnonzero(is_sure)
    beside = np.maximum(lines.left[sure] - lines.right[:, None], lines.left[:, None] - lines.right[sure]).clip(0)
    apart = np.abs(lines.curve[:, :1] - lines.curve[sure, 0]) + 5 * beside
    apart *= np.where(is_latin[sure] == (foreign < 0.5)[:, None], 1, 3)  # its own looks count too
    return is_latin[sure[apart.argmin(axis=1)]]


def _opening(cut: CutLeaf) -> Floats:
    """The middle of a leaf's text, on the page."""
    if not cut.strip:
        return cut.leaf.to_page(np.array([cut.leaf.width, cut.leaf.height]) / 2)
    lines = cut.strip.lines
    return cut.leaf.to_page(np.array([np.median(lines.middle), np.median(lines.curve[:, 0])]) * cut.scale)
