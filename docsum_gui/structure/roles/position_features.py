"""Where a line stands in the whole document: among the leaves, the prose, and the headings that were spotted."""

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.words import Bools, Floats
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.lines import NONE
from docsum_gui.structure.roles.classifiers import Features

EARLY = ("abstract", "keywords", "introduction")  # sought near the start, and the others after it
LATE = ("conclusion", "thanks", "declaration", "references")
OPENING_PROSE = 600  # in the units of WordLines.prose: about two pages, past which no front matter runs


def position_features(segments: Segmentation, features: Features) -> Features:
    """`features` are those of the lines themselves."""
    lines, passages, leaves = segments.lines, segments.passages, Runs.of(segments.lines.leaf)
    prose = lines.prose * np.exp(-4 * features["block size, closely"] ** 2) + 1e-6
    before = np.cumsum(prose, dtype=float) - prose
    other = (lines.prose - prose) * (features["passage lines"] > 0.6) * (features["block width"] > 0.7)
    worded = lines.size * (lines.runs.lengths > 2)
    opening = before[leaves.first][leaves.index] < 20
    titled = passages.opens & (features["passage lines"] < 0.35) & (features["passage width"] < 0.8)
    titled &= (features["bold"] > 0.4) | (features["size"] > 0.2) | (features["CAPITALS words"] > 0.5)
    place = {
        "first leaf": leaves.index == 0,
        "first two leaves": leaves.index < 2,
        "no prose on earlier leaves": opening,
        "share of prose before": before / prose.sum(),
        "prose before": np.tanh(before[passages.first][passages.index] / 100),
        "other prose before": np.tanh((np.cumsum(other) - other)[segments.blocks.first][segments.blocks.index] / 40),
        "much prose before": np.tanh(before / OPENING_PROSE),
        "prose after": np.tanh((prose.sum() - before)[passages.last][passages.index] / 100),
        "beside the largest on the leaf": np.tanh(4 * np.log(lines.size / leaves.max(worded).clip(1)[leaves.index])),
        "beside the largest at the start": np.tanh(4 * np.log(lines.size / worded[opening].max(initial=1))),
        "headed passages before": np.tanh(np.cumsum(titled & (shifted(features["passage lines"], 1) > 0.4)) / 2),
    }
    for name in ("size, closely", "LOWER words", "common words", "initials"):
        place[f"{name} ahead"], place[f"{name} behind"] = _either_side(features[name], lines.runs.lengths**2.0)
    return place | _section_cues(segments, features, before < min(0.4 * prose.sum(), OPENING_PROSE))


def _section_cues(segments: Segmentation, features: Features, early: Bools) -> Features:
    passages, found = segments.passages, {}
    set_off = (
        (features["width"] < 0.7) | (features["first word stands out"] > 0.4) | (features["first ends COLON"] > 0.5)
    )
    for name in EARLY + LATE:
        heads = passages.opens & (features[f"leads {name}"] > 0) & (features["opens LOWER"] < 0.5)
        heads &= (early if name in EARLY else ~early) & (set_off | (name in ("abstract", "keywords", "thanks")))
        last = np.maximum.accumulate(np.where(heads, np.arange(len(heads)), NONE))
        found[f"just after {name}"] = (last != NONE) * 0.75 ** (passages.index - passages.index[last]).clip(0, 99)
        found[f"after {name}"] = last != NONE
        if name in EARLY:
            found[f"before {name}"] = (last == NONE) & heads.any()
    return found


def _either_side(values: Floats, weights: Floats, reach: int = 40) -> tuple[Floats, Floats]:
    """The weighted means over so many lines from each line on, and up to it."""
    total, weight = (np.concatenate([[0], np.cumsum(part)]) for part in (values * weights, weights))
    here = np.arange(len(values))
    ahead, behind = np.minimum(here + reach, len(values)), np.maximum(here - reach, 0)
    return (
        (total[ahead] - total[here]) / (weight[ahead] - weight[here]),
        (total[here + 1] - total[behind]) / (weight[here + 1] - weight[behind]),
    )
