import numpy as np
import pytest

from docsum_gui.recognize.alphabet import NUMBERS, SYMBOLS, UNKNOWN, compose, encode
from docsum_gui.recognize.decoding import Decoded, keep_to_one_script
from docsum_gui.recognize.network import BLOCK, Stage


def decoded(*frames):
    """Each frame is a symbol or a dict of them, with "" for the blank."""
    odds = np.zeros((len(frames), len(SYMBOLS)), np.float32)
    for row, frame in enumerate(frames):
        for symbol, chance in (frame if isinstance(frame, dict) else {frame: 1}).items():
            odds[row, NUMBERS[symbol or "\0"]] = chance
    return Decoded(odds, np.array([0, len(frames)]))


@pytest.mark.parametrize("text", ["Mississippi", "1000", "créée", "Łódź", "Příliš", "Straße", "a...b"])
def test_text_survives_the_alphabet(text):
    assert compose("".join(SYMBOLS[number] for number in encode(text))) == text


def test_the_alphabet_refuses_what_it_lacks():
    assert encode("маяк") is None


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


@pytest.mark.parametrize("count", [1, 2, 7, BLOCK + 5])
def test_a_stage_is_a_plain_convolution_whatever_the_length(count):
    rng = np.random.default_rng(count)
    first, second, head, frames = (
        rng.normal(size=shape).astype(np.float32) for shape in ((13, 5), (16, 5), (6, 3), (count, 4))
    )

    def convolved(values, layer):
        return np.maximum(np.hstack([values[:-2], values[1:-1], values[2:]]) @ layer[:-1] + layer[-1], 0)

    values = convolved(np.pad(frames, ((2, 2), (0, 0))), first)
    features, odds = Stage((first, second), head)(frames)
    assert features == pytest.approx(values[1:-1] + convolved(values, second), abs=1e-3)
    assert odds.sum(axis=1) == pytest.approx(1, abs=1e-4)
