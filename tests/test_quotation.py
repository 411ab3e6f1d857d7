"""Words become text without gaining or losing any unseen."""

import dataclasses

import numpy as np
import pytest

from docsum_gui.core.document import Block, Role
from docsum_gui.core.layout import Box, Graphic
from docsum_gui.core.quoting.hyphenation import Hyphenation
from docsum_gui.core.quoting.quotation import quotations, quote
from tests.spelled import spelled


def quoted(text):
    document, transcript = spelled(text)
    return quote(document, np.arange(len(document.words)), transcript)


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        ("a sum-\nmary", "a summary"),
        ("a maximum-\nentropy-inspired parser", "a maximum-entropy-inspired parser"),
        ("knowledge-\nbased", "knowledge-based"),
        ("there-\nfore some-\nthing", "therefore something"),
        ("Anglo-\nSaxon DNA-\nbinding CONSTI-\nTUTION", "Anglo-Saxon DNA-binding CONSTITUTION"),
        ("pages 12-\n14", "pages 12-14"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("a thous-\nand", "a thousand"),
        ("pre- and post-war", "pre- and post-war"),
        ("soft\u00ad\nball", "softball"),
        ("a dash -\nthen", "a dash - then"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_is_the_words_own(printed, wanted):
    assert quoted(printed) == wanted


def test_halves_with_no_hyphen_are_joined_only_after_a_drop_cap_or_into_a_word():
    document, transcript = spelled("“T\nwas black;\nand the\nend of a sum\nmary.")
    document.words.continues[[1, 3, 5, 9]] = True
    assert quote(document, np.arange(10), transcript) == "“Twas black; and the end of a summary."


def test_the_documents_own_spelling_decides():
    assert Hyphenation(["to-day", "to-", "day"]).keeps_hyphen("to-", "day")
    assert not Hyphenation(["wellknown", "well-", "known"]).keeps_hyphen("well-", "known")


def test_covered_words_are_one_gap_whatever_the_transcript_says_of_them():
    assert quoted("paid #Quillon\n#Varnaby in March") == "paid […] in March"
    assert quoted("the in-\n#formant left") == "the in- […] left"


def with_roles(text, *roles):
    """Each line is a block of the next role, in a column as wide as the page."""
    document, transcript = spelled(text)
    words = document.words
    lines = np.split(np.arange(len(words)), np.flatnonzero(np.diff(words.line)) + 1)
    blocks = tuple(
        Block(words.leaf[rows[0]], Box(*words.box[rows[0], :2], *words.box[rows[-1], 2:]), role, rows, (0, 612))
        for rows, role in zip(lines, roles, strict=True)
    )
    body = np.concatenate([block.words for block in blocks if block.role is Role.BODY])
    return dataclasses.replace(document, blocks=blocks), body, transcript


@pytest.mark.parametrize("printed", ["we have\nx=y\nwhere", "we have\nx=y\fwhere", "we have\fx=y\nwhere"])
@pytest.mark.parametrize(
    ("role", "wanted"),
    [
        (Role.UNKNOWN, "we have […] where"),
        (Role.FORMULA, "we have […] where"),
        (Role.FOOTNOTE, "we have where"),
        (Role.RUNNING_HEAD, "we have where"),
    ],
)
def test_ink_between_two_words_is_a_gap_unless_it_is_known_furniture(printed, role, wanted):
    assert quote(*with_roles(printed, Role.BODY, role, Role.BODY)) == wanted


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ([0, 2, 3], "he […] not agree"),
        ([0, 1, 3], "he did […] agree"),
        ([1, 2, 4], "did not […] to"),
        ([1, 2, 3], "did not agree"),
    ],
)
def test_any_span_shows_the_words_that_it_skips_on_its_lines(rows, wanted):
    document, transcript = spelled("he did not\nagree to it")
    assert quote(document, np.array(rows), transcript) == wanted


def test_a_text_that_a_formula_finishes_ends_in_a_gap_and_a_selection_of_both_has_none():
    document, body, transcript = with_roles("we have\nx=y", Role.BODY, Role.FORMULA)
    assert quote(document, body, transcript) == "we have […]"
    assert quote(document, np.arange(3), transcript) == "we have x=y"


def test_a_drawing_between_two_lines_is_a_gap_and_a_rule_is_none():
    def over(box):
        document, transcript = spelled("we have\n\n\n\nwhere")
        layout = dataclasses.replace(document.layout, graphics=(Graphic(0, box),))
        return quote(dataclasses.replace(document, layout=layout), np.arange(3), transcript)

    assert (over(Box(60, 68, 160, 92)), over(Box(60, 80, 160, 81))) == ("we have […] where", "we have where")


def test_a_word_that_could_not_be_spelled_is_a_gap_and_a_doubtful_one_is_flagged():
    document, transcript = spelled("he did ?not ?agree")
    transcript = dataclasses.replace(transcript, text=("he", "did", "", "agree"))
    words = quotations(document, [np.arange(4)], transcript)[0].words
    assert [(word.text, word.doubtful) for word in words[2:]] == [("[…]", False), ("agree", True)]
