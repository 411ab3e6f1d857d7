from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui.sheet.pagination import paginate
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.reflow import set_passage
from docsum_gui.sheet.word_images import PassageImages, WordImage


def paragraph(widths, kind=PassageKind.SENTENCE, level=0):
    """Black boxes of those widths in pixels, every third with an ascender."""
    heights = [24 + 12 * (place % 3 == 0) for place in range(len(widths))]
    words = tuple(
        WordImage(np.zeros((down, across), np.uint8), down) for down, across in zip(heights, widths, strict=True)
    )
    return Passage(kind, (tuple(range(len(widths))),), "p. 1", level), PassageImages((words,))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(1, 900), min_size=1, max_size=40),
    st.floats(90, 700),
    st.sampled_from(
        [PassageKind.TITLE, PassageKind.ABSTRACT, PassageKind.PHRASES, PassageKind.SENTENCE, PassageKind.CONTENTS]
    ),
)
def test_every_word_is_set_once_in_order_on_a_baseline_and_inside_the_column(widths, width, kind):
    passage, clipping = paragraph(widths, kind)
    setting = set_passage(passage, clipping, width)
    assert [id(image.pixels) for image in setting.words] == [id(word.pixels) for word in clipping.spans[0]]
    for line in setting.lines:
        assert all(image.box.y1 == pytest.approx(line.baseline) for image in line.images)
        assert all(left.box.x1 + 1 < right.box.x0 for left, right in pairwise(line.images))
        assert line.images[0].box.x0 >= 0
        assert line.right <= width + 1e-6


def test_a_wide_paragraph_is_justified_but_for_its_last_line():
    *full, last = set_passage(*paragraph([90, 160, 40, 210, 60] * 9), 460).lines
    assert [line.right for line in full] == pytest.approx([460] * len(full))
    assert full and last.right < 440


def test_the_rendered_passage_has_ink_where_its_words_are():
    setting = set_passage(*paragraph([200, 100]), 300)
    pixels, box = setting.render(2), setting.words[1].box
    assert pixels[round(box.y0 + box.y1), round(box.x0 + box.x1)] == 0
    assert (255 - pixels.astype(float)).sum() / 255 == pytest.approx((200 * 36 + 100 * 24) * 0.4**2, rel=0.03)


@pytest.mark.parametrize("height", range(200, 330, 13))
def test_pages_hold_every_line_and_never_end_with_a_sections_name(height):
    long, short = paragraph([150] * 130, PassageKind.ABSTRACT), paragraph([150] * 30)
    sheet = [long[0], Passage(PassageKind.SECTION, label="Key sentences"), short[0], long[0]]
    pages = paginate(sheet, dict([long, short]), 460, height)
    assert sum(len(line.words) for page in pages for line in page) == 290
    assert all(line.top >= -1e-6 and line.top + line.height <= height for page in pages for line in page)
    assert all(page[-1].words and len(page) > 1 for page in pages)


def test_a_long_title_is_set_smaller_and_a_short_one_is_not():
    short, long = (set_passage(*paragraph([300] * count, PassageKind.TITLE), 400) for count in (8, 24))
    assert short.words[0].box.x1 - short.words[0].box.x0 == pytest.approx(60)
    assert (long.words[0].box.x1 - long.words[0].box.x0 < 45, len(long.lines)) == (True, 3)


def test_a_rule_parts_two_pairs_of_columns_of_contents():
    entry, images = paragraph([200], PassageKind.CONTENTS)
    [lines] = paginate([entry] * 60, {entry: images}, 460, 700)
    [rule] = [line for line in lines if not line.images]
    assert sum(line.top < rule.top for line in lines) == 52
