"""What each classifier is to learn from one example."""

from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.document import Role
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints
from docsum_gui.structure.layout.blocks import Segmentation, segment
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.roles import run_in
from docsum_gui.structure.roles.classifiers import Features
from docsum_gui.structure.roles.line_features import line_features
from docsum_gui.structure.roles.zones import Zone
from docsum_gui.structure.sentences import boundaries as sentences
from docsum_gui.structure.sentences.flow import Flow
from workshop.fit_structure.labels import UNTOLD, Example


class Dataset(NamedTuple):
    names: tuple[str, ...]
    inputs: Floats
    answers: Ints  # for lines, (n, 2): the role and the zone
    weights: Floats  # how much each answer counts


def datasets_of(example: Example) -> dict[str, Dataset]:
    segments, labels = segment(example.layout), example.labels
    roles = _true_roles(segments, labels)
    if not (roles == Role.BODY).any():
        return {}
    flow = Flow(segments, segments.reordered((roles == Role.BODY) | (roles == Role.HEADING)))
    return {
        "lines": _line_dataset(segments, labels, roles),
        "run-in": _run_in_dataset(flow, labels[flow.rows], roles[flow.places] == Role.HEADING),
        "breaks": _break_dataset(flow, labels[flow.rows]),
    }


def _true_roles(segments: Segmentation, labels: np.ndarray) -> Ints:
    """BODY or HEADING for the running text. The rest have the role of most of their words, which may be UNTOLD."""
    lines, passages = segments.lines, segments.passages
    body, heading = lines.mean(labels["sentence"] >= 0), lines.mean(labels["heading"] >= 0)
    number = lines.runs.max(labels["heading"][lines.rows])
    is_heading = (heading > 0.3) & ~np.isin(number, number[(body > 0) & (number >= 0)])  # not run in
    prose = (body + heading > 0.3) & ~is_heading
    told = lines.mean(np.eye(len(Role) + 1)[labels["role"] - UNTOLD]).argmax(axis=1) + UNTOLD
    told[(told == Role.BODY) | (told == Role.HEADING)] = UNTOLD  # a bullet by itself, or front or back matter
    # The publishers' markup misses some lines of a paragraph, mostly those with formulas.
    prose |= (told == UNTOLD) & ~passages.opens & shifted(prose, -1) & ~shifted(passages.opens, 1) & shifted(prose, 1)
    return np.where(is_heading, Role.HEADING, np.where(prose, Role.BODY, told))


def _line_dataset(segments: Segmentation, labels: np.ndarray, roles: Ints) -> Dataset:
    lines, place, features = segments.lines, np.arange(len(roles)), line_features(Leaves(segments))
    first, last = np.flatnonzero((roles == Role.BODY) | (roles == Role.HEADING))[[0, -1]]
    zones = np.select([place < first, place > last], [Zone.FRONT, Zone.BACK], Zone.MAIN)
    zones[lines.mean(labels["abstract"]) > 0.4] = Zone.ABSTRACT
    zones[lines.mean(labels["title"]) > 0.4] = Zone.TITLE
    long = (lines.runs.lengths / 5).clip(0.3, 1)
    near_edge = np.convolve(np.diff(zones, prepend=zones[0]) != 0, np.ones(31))[15 : 15 + len(zones)] > 0
    # Prose and headings outside the body are told by their zone, and their role counts for nothing.
    of_role = np.where(zones == Zone.MAIN, 1, 0.3 * (roles != UNTOLD)) * np.where(roles == Role.HEADING, 1.5, long)
    of_zone = long * np.array([2, 2, 4, 0.8, 1])[zones] * (1 + near_edge)
    inputs = np.array(list(features.values()), np.float16).T
    return Dataset(tuple(features), inputs, np.column_stack([roles, zones]), np.column_stack([of_role, of_zone]))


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
