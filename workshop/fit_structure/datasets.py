"""What each classifier is to learn from one example."""

from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints
from docsum_gui.structure.layout.blocks import Segmentation, segment
from docsum_gui.structure.roles import run_in
from docsum_gui.structure.roles.classifiers import Features
from docsum_gui.structure.roles.labelling import LineKind
from docsum_gui.structure.roles.line_features import line_features
from docsum_gui.structure.roles.position_features import position_features
from docsum_gui.structure.roles.zones import Zone
from docsum_gui.structure.sentences import boundaries as sentences
from docsum_gui.structure.sentences.flow import Flow
from workshop.fit_structure.labels import Example


class Dataset(NamedTuple):
    names: tuple[str, ...]
    inputs: Floats
    answers: Ints
    weights: Floats  # how often each row is to be drawn


def datasets_of(example: Example) -> dict[str, Dataset]:
    segments, labels = segment(example.layout), example.labels
    kinds = true_kinds(segments, labels)
    if not (kinds == LineKind.PROSE).any():
        return {}
    zones, features = true_zones(segments, labels, kinds), line_features(segments)
    long = (segments.lines.runs.lengths / 5).clip(0.15, 1)
    # Abstracts and back matter in the body's font are told by their place, and would only confuse the kinds.
    plain = (
        (zones == Zone.MAIN)
        | (np.abs(features["block size, closely"]) > 0.5)
        | (segments.blocks.lengths == 1)[segments.blocks.index] & (zones == Zone.FRONT)
    )
    plain &= (zones != Zone.ABSTRACT) & ((zones != Zone.BACK) | (features["size"] < -0.1))
    near_edge = np.convolve(np.diff(zones, prepend=zones[0]) != 0, np.ones(31))[15 : 15 + len(zones)] > 0
    flow = Flow(segments, segments.reordered(kinds != LineKind.ASIDE))
    return {
        "zones": dataset_of(
            features | position_features(segments, features),
            zones,
            long * np.array([2, 6, 3, 0.7, 1])[zones] * (1 + near_edge),
        ),
        "kinds": dataset_of(
            features, kinds, np.where(kinds == LineKind.HEADING, 2, long) * plain * np.where(zones == Zone.MAIN, 1, 0.2)
        ),
        "run-in": _run_in_dataset(flow, labels[flow.rows], kinds[flow.places] == LineKind.HEADING),
        "breaks": _break_dataset(flow, labels[flow.rows]),
    }


def true_kinds(segments: Segmentation, labels: np.ndarray) -> Ints:
    lines = segments.lines
    body, heading = lines.mean(labels["sentence"] >= 0), lines.mean(labels["heading"] >= 0)
    number = lines.runs.max(labels["heading"][lines.rows])
    is_heading = (heading > 0.3) & ~np.isin(number, number[(body > 0) & (number >= 0)])  # not run in
    prose = (body + heading > 0.3) & ~is_heading
    # The publishers' markup misses some lines of a paragraph, mostly those with formulas.
    inside = ~segments.passages.opens & shifted(prose, -1) & ~shifted(segments.passages.opens, 1) & shifted(prose, 1)
    return np.where(is_heading, LineKind.HEADING, np.where(prose | inside, LineKind.PROSE, LineKind.ASIDE))


def true_zones(segments: Segmentation, labels: np.ndarray, kinds: Ints) -> Ints:
    lines, place = segments.lines, np.arange(len(kinds))
    first, last = np.flatnonzero(kinds != LineKind.ASIDE)[[0, -1]]
    zones = np.select([place < first, place > last], [Zone.FRONT, Zone.BACK], Zone.MAIN)
    zones[lines.mean(labels["abstract"]) > 0.4] = Zone.ABSTRACT
    zones[lines.mean(labels["title"]) > 0.4] = Zone.TITLE
    return zones


def _run_in_dataset(flow: Flow, labels: np.ndarray, headed: Bools) -> Dataset:
    first, last = run_in.candidates(flow, headed)
    heading = labels["heading"]
    opens = (heading[first] >= 0) | (heading[np.minimum(first + 1, last)] >= 0)  # the truth may leave its number out
    right = opens & (heading[last] >= 0) & (heading[last + 1] != heading[last])
    return dataset_of(run_in.run_in_features(flow, first, last), right.astype(int), 1 + 2.0 * opens)


def _break_dataset(flow: Flow, labels: np.ndarray) -> Dataset:
    item_number = flow.lines.runs.opens & (labels["sentence"] < 0) & (labels["heading"] < 0)
    labels = labels[np.minimum(np.arange(len(labels)) + item_number, len(labels) - 1)]
    stray = (labels["sentence"] < 0) & (labels["heading"] < 0) & (flow.lines.words.term[flow.rows] == NO_TERM)
    runs = Runs(~stray | (np.arange(len(stray)) == 0))
    labels = labels[runs.first][runs.index]
    places = sentences.candidates(flow)
    this, following = labels[places], labels[places + 1]
    answers = (this["sentence"] != following["sentence"]) * (1 + (this["paragraph"] != following["paragraph"]))
    known = this["sure"] & following["sure"] & np.isin(following["sentence"] - this["sentence"], (0, 1))
    return dataset_of(sentences.break_features(flow, places), answers, known.astype(float))


def dataset_of(features: Features, answers: Ints, weights: Floats) -> Dataset:
    kept = weights > 0
    return Dataset(tuple(features), np.array(list(features.values()), np.float16).T[kept], answers[kept], weights[kept])
