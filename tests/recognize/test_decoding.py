import numpy as np
import pytest

from docsum_gui.recognize.alphabet import FOREIGN, NUMBERS, SYMBOLS, UNKNOWN, compose, encode
from docsum_gui.recognize.decoding import Decoded, keep_to_one_script


def decoded(*frames):
    """Each frame is a symbol or a dict of them, with "" for the blank."""
    odds = np.zeros((len(frames), len(SYMBOLS)), np.float32)
    for row, frame in enumerate(frames):
        for symbol, chance in (frame if isinstance(frame, dict) else {frame: 1}).items():
            odds[row, NUMBERS[symbol or "\0"]] = chance
    return Decoded(odds, np.array([0, len(frames)]))


@pytest.mark.parametrize(
    "text", ["Mississippi", "1000", "créée", "Łódź", "Příliš", "Straße", "a...b", "10¹¹", "H₂O", "2½", "₹750"]
)
def test_text_survives_the_alphabet(text):
    assert compose("".join(SYMBOLS[number] for number in encode(text))) == text


def test_a_run_that_the_alphabet_lacks_is_one_foreign_symbol():
    assert encode("(שלום)") == [NUMBERS["("], FOREIGN, NUMBERS[")"]]


def test_a_symbol_over_two_frames_is_one_letter():
    assert decoded(" ", "a", "a", "", "l", "\1", "").spellings() == ["all"]


def test_a_blank_parts_equal_symbols():
    word = decoded("1", "0", {"": 0.8, "0": 0.2}, "0", "")
    assert word.sureness() == pytest.approx(0.8)
    assert dict(word.candidates(np.array([0]))[0]) == pytest.approx({"100": 0.8, "10": 0.2})


def test_doubt_about_the_frame_is_no_doubt_about_the_word():
    assert decoded("a", "", {"t": 0.3, "": 0.7}, "t", "").sureness() == pytest.approx(1)


def test_a_doubtful_letter_gives_both_spellings():
    word = decoded("", {"c": 0.7, "e": 0.3}, "", "a", "t", "")
    assert word.sureness() == pytest.approx(0.7)
    assert dict(word.candidates(np.array([0]))[0]) == pytest.approx({"cat": 0.7, "eat": 0.3})


def test_a_letter_that_may_be_missing_is_a_doubt():
    assert decoded("a", "", {"t": 0.6, "": 0.4}, "", "e", "").sureness() == pytest.approx(0.6)


@pytest.mark.parametrize(("others", "expected"), [("ten", "hten"), (UNKNOWN + "e", 2 * UNKNOWN + "e")])
def test_a_letter_that_looks_foreign_is_latin_only_among_latin_ones(others, expected):
    word = decoded({UNKNOWN: 0.9, "h": 0.1}, "", *others)
    keep_to_one_script(word.odds, word.edges)
    assert Decoded(word.odds, word.edges).spellings() == [expected]
