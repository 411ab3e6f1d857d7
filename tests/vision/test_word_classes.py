"""The hit-miss transform, and the merging of classes over a long document."""

import numpy as np

from docsum_gui.vision import gather
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.lines.strip import BASELINE, X_LINE, rows
from docsum_gui.vision.words.classes import WordClasses, WordImages, merge
from docsum_gui.vision.words.word_loops import match_images

STEM, TALL_STEM = rows(X_LINE, BASELINE), rows(3, BASELINE)


def stems(count, stem=STEM, thickness=2):
    return np.array(([stem] * thickness + [0] * (7 - thickness)) * count, np.uint32)


def images_of(*bitmaps):
    return WordImages(np.concatenate(bitmaps), np.array([len(bitmap) for bitmap in bitmaps]))


def match(one, other):
    images = images_of(one, other)
    return bool(match_images(images.bits, images.width, np.array([0]), np.array([1]))[0])


def test_a_darker_and_lower_print_matches():
    assert match(stems(4), stems(4, STEM << 1, thickness=3))


def test_the_small_dilation_tells_apart_prints_that_differ_a_little_everywhere():
    assert not match(stems(6), stems(6, rows(X_LINE - 2, BASELINE + 2), thickness=3))


def test_the_large_dilation_tells_apart_long_words_that_differ_in_one_letter():
    other = stems(24)
    other[70:77] = stems(1, TALL_STEM, thickness=4)
    assert not match(stems(24), other)


def test_like_signatures_are_not_enough_to_share_a_class():
    images = images_of(stems(5), stems(5), stems(5, TALL_STEM), stems(5, TALL_STEM))
    signatures = np.array([[1, 0], [1, 0], [1, 0.1], [1, 0.1]], np.float32).repeat(32, axis=1)
    classes, numbers = merge(WordClasses(np.ones(4, int), signatures, images), (0.9, 0.9))
    assert numbers.tolist() == [0, 0, 1, 1]
    assert classes.count.tolist() == [2, 2]


def test_terms_hold_from_the_first_batch_of_pages_to_the_last(see, scanned, monkeypatch):
    monkeypatch.setattr(gather, "BATCH", 100)
    words = see(scanned.images[0], scanned.images[1], scanned.images[0]).layout.words
    assert np.mean(words.term[words.leaf == 0] == words.term[words.leaf == 2]) > 0.99


def test_links_are_followed_through_any_chain():
    assert connected(7, np.array([5, 3, 1, 6]), np.array([3, 1, 4, 2])).tolist() == [0, 1, 2, 1, 1, 1, 2]
