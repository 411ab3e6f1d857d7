"""How much of a scan docsum gets right, on pages from the project's own typesetter, whose truth is known.

    python -m benchmarks.accuracy [--count N] [--articles FOLDER] [--each]

Each article gets a random design and a random scanner. Its text is invented, unless a folder of Markdown is given.
The seeds are ones that no model was fitted on, but the typesetter is the same, so real scans are harder.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from docsum_gui.search.tokens import tokens_of
from workshop.typeset import Truth, random_article, random_scanner, scan

FIRST_SEED = 50_000
PAGES = 4  # of each article, at most
SAME_SPAN = 0.85  # share of their words that two spans must have in common
BEST = 10  # picks; what a reader sees first

Span = frozenset[int]  # indices of true words
Score = tuple[float, float]  # right, and possible


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=30, help="articles (default: %(default)s)")
    parser.add_argument("--articles", type=Path, help="a folder of Markdown files to take the text from")
    parser.add_argument("--each", action="store_true", help="a line for each article too")
    options = parser.parse_args()
    texts = sorted(options.articles.rglob("*.md")) if options.articles else [None]
    scores = measure_articles(options.count, texts)
    for seed, own in enumerate(scores if options.each else (), FIRST_SEED):
        print(seed, *(f"{right:.0f}/{possible:.0f}" for right, possible in own.values()))
    for name, (right, possible) in totals(scores).items():
        print(f"{name:48}{100 * right / max(possible, 1):6.1f}% of {possible:.0f}")


def measure_articles(count: int, texts: Sequence[Path | None] = (None,), pages: int = PAGES) -> list[dict[str, Score]]:
    """The scores of the first `count` seeds."""
    with tempfile.TemporaryDirectory() as scratch:
        truths = {}
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            scanned = scan(random_article(texts[seed % len(texts)], seed, pages=pages), random_scanner(seed), seed)
            truths[scanned.save(Path(scratch, f"{seed}.pdf"))] = scanned.truth
        return list(map(measure, analyze(truths), truths.values()))


def totals(scores: Sequence[dict[str, Score]]) -> dict[str, Score]:
    return {name: tuple(np.sum([own[name] for own in scores], axis=0)) for name in scores[0]}


def analyze(paths: Iterable[Path]) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "docsum_gui", "analyze", "--no-cache", "--text", *paths]
    return list(map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()))


def measure(result: dict[str, Any], truth: Truth) -> dict[str, Score]:
    """Compare one line of `docsum analyze --text` with the truth."""
    pages, boxes = np.array([word.page for word in truth.words]), np.array([word.box for word in truth.words])

    def true_word(word: dict[str, Any]) -> int:
        """The true word that it overlaps most, or -1."""
        overlap = (np.minimum(boxes[:, 2:], word["box"][2:]) - np.maximum(boxes[:, :2], word["box"][:2])).clip(0)
        areas = overlap.prod(axis=1) * (pages == word["page"])
        return int(areas.argmax()) if areas.any() else -1

    def matched(entries: Sequence[dict[str, Any]], true: Sequence[Sequence[int]]) -> list[int | None]:
        return [_same(frozenset(map(true_word, entry["words"])), true) for entry in entries]

    sentences, headings = matched(result["sentences"], truth.sentences), matched(result["headings"], truth.headings)
    found = [number for number in sentences if number is not None]
    best = [number for number, entry in zip(sentences, result["sentences"], strict=True) if entry["rank"] <= BEST]
    titles = matched([result["title"]] if result["title"] else [], [truth.title])

    words = [word for sentence in result["sentences"] for word in sentence["words"]]
    pairs = [(word, index) for word in words if (index := true_word(word)) >= 0]
    broken = {index - by for index, word in enumerate(truth.words) if word.continues for by in (0, 1)}
    terms = [(word["term"], *tokens_of(truth.words[index].text)) for word, index in pairs if index not in broken]
    return {
        "body sentences found whole": (len(set(found)), len(truth.sentences)),
        "reported sentences that are body sentences": (len(found), len(sentences)),
        "the ten best that are whole body sentences": (len(best) - best.count(None), len(best)),
        "neighbours in the right order": (sum(one < other for one, other in pairwise(found)), max(len(found) - 1, 0)),
        "title": (titles.count(0), 1),
        "headings, F1": (2 * len(set(headings) - {None}), len(headings) + len(truth.headings)),
        "articles that stay one part": (len(result["parts"]) == 1, 1),
        "word classes, B-cubed precision": _b_cubed([(term[0], term[1:]) for term in terms]),
        "word classes, B-cubed recall": _b_cubed([(term[1:], term[0]) for term in terms]),
        "their words spelled right": (
            sum(tokens_of(word["text"]) == tokens_of(truth.words[index].text) for word, index in pairs),
            len(pairs),
        ),
    }


def _same(span: Span, true: Sequence[Sequence[int]]) -> int | None:
    """The number of the true span that has the same words, near enough."""
    shares = (len(span.intersection(other)) / max(len(span), len(other)) for other in true)
    return next((number for number, share in enumerate(shares) if share >= SAME_SPAN), None)


def _b_cubed(items: Sequence[tuple[Any, Any]]) -> Score:
    """For items of (group, label): the sum of each one's share of its group that has its label."""
    groups = Counter(group for group, _ in items)
    return sum(count**2 / groups[group] for (group, _), count in Counter(items).items()), len(items)


if __name__ == "__main__":
    main()
