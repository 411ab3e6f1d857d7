"""Guards accuracy as a user gets it, on the benchmark's first seeds: random designs through random scanners."""

import pytest

from benchmarks.accuracy import measure_articles, totals

ARTICLES = 16
# Percent. Each leaves room for a slip or two, so that a refitted model passes and a broken step does not.
FLOORS = {
    "body sentences found whole": 97,
    "reported sentences that are body sentences": 96,
    "the ten best that are whole body sentences": 97,
    "neighbours in the right order": 99,
    "title": 75,
    "headings, F1": 90,
    "articles that stay one part": 85,
    "word classes, B-cubed precision": 99,
    "word classes, B-cubed recall": 91,
    "their words spelled right": 99,
}


@pytest.fixture(scope="module")
def scores():
    return totals(measure_articles(ARTICLES, pages=2))


@pytest.mark.parametrize("measure", FLOORS)
def test_accuracy_holds(scores, measure):
    right, possible = scores[measure]
    assert 100 * right / possible >= FLOORS[measure]
