import numpy as np
import pytest

from docsum_gui.recognize.alphabet import FOREIGN, NUMBERS, SYMBOLS, compose, encode
from docsum_gui.recognize.decoding import decode
from docsum_gui.recognize.scripts import in_own_letters, keep_to_one_script, mixes_scripts


def odds_of(*frames):
    """Each frame is a symbol or a dict of them, with "" for the blank."""
    odds = np.zeros((len(frames), len(SYMBOLS)), np.float32)
    for row, frame in enumerate(frames):
        for symbol, chance in (frame if isinstance(frame, dict) else {frame: 1}).items():
            odds[row, NUMBERS[symbol or "\0"]] = chance
    return odds


def decoded(*frames):
    return decode(odds_of(*frames), np.array([0]), np.array([len(frames)]), 6)


def in_one_script(*frames):
    odds = odds_of(*frames)
    script = keep_to_one_script(odds)
    return in_own_letters(decode(odds, np.array([0]), np.array([len(odds)])), script).text[0]


@pytest.mark.parametrize(
    "text", ["Mississippi", "1000", "créée", "Łódź", "Příliš", "Straße", "a...b", "10¹¹", "H₂O", "2½", "₹750"]
)
def test_text_survives_the_alphabet(text):
    assert compose("".join(SYMBOLS[number] for number in encode(text))) == text


def test_a_run_that_the_alphabet_lacks_is_one_foreign_symbol():
    assert encode("(שלום)") == [NUMBERS["("], FOREIGN, NUMBERS[")"]]


def test_a_symbol_over_two_frames_is_one_letter():
    assert decoded(" ", "a", "a", "", "l", "\1", "").text == ["all"]


def test_a_blank_parts_equal_symbols():
    word = decoded("1", "0", {"": 0.8, "0": 0.2}, "0", "")
    assert word.sureness[0] == pytest.approx(0.8)
    assert dict(word.candidates[0]) == pytest.approx({"100": 0.8, "10": 0.2})


def test_doubt_about_the_frame_is_no_doubt_about_the_word():
    assert decoded("a", "", {"t": 0.3, "": 0.7}, "t", "").sureness[0] == pytest.approx(1)


def test_a_doubtful_letter_gives_both_spellings():
    word = decoded("", {"c": 0.7, "e": 0.3}, "", "a", "t", "")
    assert word.sureness[0] == pytest.approx(0.7)
    assert dict(word.candidates[0]) == pytest.approx({"cat": 0.7, "eat": 0.3})


def test_a_letter_that_may_be_missing_is_a_doubt():
    assert decoded("a", "", {"t": 0.6, "": 0.4}, "", "e", "").sureness[0] == pytest.approx(0.6)


def test_an_accent_on_nothing_is_dropped():
    assert decoded(" ", "\u0301", "e", "\u0301", " ").text == ["é"]


def test_a_word_of_any_length_is_searched():
    assert decoded(*[{"a": 0.6, "o": 0.4}, ""] * 300).text == ["a" * 300]


@pytest.mark.parametrize("text", ["на море у маяка XIX Times", "ΤΟ λιμάνι της Χίου ο Times", "he said λόγος or слово"])
def test_letters_that_look_alike_take_the_script_of_their_word(text):
    assert in_one_script(*(SYMBOLS[number] for number in encode(text))) == text


def test_a_letter_in_doubt_between_scripts_follows_its_word():
    assert in_one_script({"n": 0.7, "п": 0.3}, "и", "л", "a") == "пила"


@pytest.mark.parametrize(("word", "mixed"), [("нisтory", True), ("книга", False), ("μg", False), ("λ-calculus", False)])
def test_no_word_mixes_scripts(word, mixed):
    assert mixes_scripts(word) == mixed
