"""A page is cited by its printed number only where that is sure."""

import pytest

from docsum_gui.structure.build import build_document
from tests.structure.reading import printed

TEXT = (84, 40, 1)


def labels(*pages):
    found = build_document(printed(*([TEXT, *page] for page in pages))).labels
    return " ".join(label or "-" for label in found)


def at_the_foot(numbers):
    return [[] if number == "-" else [(number, None, 610, 10)] for number in numbers.split()]


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        ("- - 6 7", "- - 6 7"),
        ("1 2 3 - 7 8 9", "1 2 3 - 7 8 9"),
        ("1 2 3 - - -", "1 2 3 - - -"),
        ("- - 3 4", "1 2 3 4"),
        ("- 170 171 - 173 -", "169 170 171 172 173 174"),
        ("7 8 9 40 41 42 43", "7 8 9 10 11 12 13"),
        ("40 41 42 43", "40 41 42 43"),
    ],
)
def test_a_number_is_filled_in_only_where_no_page_can_be_missing(shown, wanted):
    assert labels(*at_the_foot(shown)) == wanted


def test_the_numbers_of_references_are_no_page_numbers():
    def references(first):
        return [(f"{first + n}. A. Reed, The Weirs of the Coast (1921).", 54, 84 + 24 * n, 10) for n in range(20)]

    assert build_document(printed([TEXT], references(1), references(21), references(41))).labels == (None,) * 4


def test_the_numbers_of_a_patents_columns_are_no_page_numbers():
    assert labels(*([(str(n), 110, 50, 10), (str(n + 1), 320, 50, 10)] for n in (1, 3, 5, 7))) == "- - - -"
