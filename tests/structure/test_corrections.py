from dataclasses import replace

import pytest

from docsum_gui.core.marking.marks import Mark, MarkKind, page_anchor
from docsum_gui.core.marking.spellings import corrected_alike, words_like
from docsum_gui.structure.corrections import corrected
from tests.spelled import spelled


@pytest.mark.parametrize(
    ("found", "typed", "labels"),
    [
        ("i ii 31 32 33", {3: "82"}, "i ii 81 82 83"),
        ("5 6 1 2 3", {2: "A-7"}, "5 6 A-7 A-8 A-9"),
        ("- - - - -", {2: "1"}, "- - 1 2 3"),
        ("1 2 3 4 5", {0: "1", 3: "6"}, "1 2 3 6 7"),
        ("1 2 3 - -", {1: "plate", 3: "IX"}, "1 plate 3 IX X"),
    ],
)
def test_a_page_number_is_counted_through_its_own_run(found, typed, labels):
    document, _ = spelled("\f".join("abcde"))
    document = replace(document, labels=tuple(label.strip("-") or None for label in found.split()))
    marks = frozenset(Mark(MarkKind.PAGE_NUMBER, page_anchor(page), text) for page, text in typed.items())
    assert " ".join(label or "-" for label in corrected(document, marks).labels) == labels


@pytest.mark.parametrize(
    ("word", "misread", "correction", "result"),
    [("(Tbe", "tbe", "the", "(The"), ("tbe,", "TBE", "THE", "the,"), ("mcgill.", "mcgill", "McGill", "McGill.")],
)
def test_a_word_that_is_corrected_with_another_keeps_its_punctuation_and_case(word, misread, correction, result):
    assert corrected_alike(word, misread, correction) == result


def test_a_class_takes_in_the_same_reading_and_its_doubtful_members_but_no_word_that_was_read_clearly():
    document, transcript = spelled("Srnith ?Smilh Smyth “srnith” ?other")
    words = replace(document.words, term=document.words.term * 0 + [7, 7, 7, 8, 9])
    assert words_like(replace(document.layout, words=words), transcript, 0) == [1, 3]
