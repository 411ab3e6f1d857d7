from dataclasses import replace

import numpy as np

from docsum_gui.core.layout import Box, Graphic
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.layout.lines import BodyFont
from docsum_gui.structure.layout.reading_order import MOST_BLOCKS, bands, reading_order
from tests.structure.reading import printed

FONT = BodyFont(size=4.5, pitch=12, measure=240, bold=0, italic=0)
# Two columns, and two more under a gap across both: upper left, upper right, lower left, lower right.
STOREYS = np.array([[50, 50, 290, 300], [310, 50, 550, 300], [50, 330, 290, 700], [310, 330, 550, 700]], float)


def order_of(boxes, sizes=None, graphics=()):
    sizes = np.array(sizes or [FONT.size] * len(boxes))
    band = bands(boxes, sizes, np.full(len(boxes), 50), np.reshape(graphics, (-1, 4)), FONT)
    return reading_order(boxes, band, FONT).tolist()


def test_a_column_runs_past_a_gap_that_its_neighbour_happens_to_share():
    assert order_of(STOREYS) == [0, 2, 1, 3]


def test_columns_end_at_a_spanning_block():
    assert order_of(np.vstack([STOREYS, [50, 310, 550, 320]])) == [0, 1, 4, 2, 3]


def test_columns_end_where_smaller_type_starts_under_both():
    assert order_of(STOREYS, sizes=[4.5, 4.5, 3.8, 3.8]) == [0, 1, 2, 3]


def test_columns_end_at_a_rule_across_both():
    assert order_of(STOREYS, graphics=[50, 315, 550, 316]) == [0, 1, 2, 3]


def test_a_gap_over_two_headings_ends_no_column_even_under_a_large_title():
    boxes = np.vstack([STOREYS, [50, 10, 550, 40]])
    assert order_of(boxes, sizes=[4.5, 4.5, 4.5, 4.5, 9]) == [4, 0, 2, 1, 3]


def test_a_short_heading_follows_an_abstract_that_overhangs_its_column():
    abstract, heading = [180, 50, 550, 290], [50, 310, 120, 320]
    assert order_of(np.vstack([abstract, heading, STOREYS[2:]])) == [0, 1, 2, 3]


def test_the_cells_of_a_huge_table_are_all_kept_and_leave_the_text_in_order():
    cells = [[50 + 10 * x, 710 + 4 * y, 55 + 10 * x, 712 + 4 * y] for x in range(50) for y in range(MOST_BLOCKS // 25)]
    order = order_of(np.vstack([STOREYS, cells]))
    assert sorted(order) == list(range(4 + len(cells)))
    assert [block for block in order if block < 4] == [0, 2, 1, 3]


def test_blocks_past_the_limit_stay_in_their_columns():
    count = MOST_BLOCKS // 2 + 20
    boxes = [(x, 20 * row, x + (240 if row % 4 else 60), 20 * row + 12) for x in (50, 310) for row in range(count)]
    assert order_of(np.array(boxes, float)) == list(range(2 * count))


def test_a_line_is_cut_where_a_column_rule_passes_through_it():
    left, right = "the weir was built of oak and of stone", "and the ferry ran in all weathers"
    rows = [(text, x, 100 + 12 * row, 10) for row in range(12) for text, x in ((left, 54), (right, 230))]
    layout = printed([(f"{left} {right}", 54, 88, 10), *rows])
    x = layout.words.box[layout.words.text.index("stone"), 2] + 1
    ruled = replace(layout, graphics=(Graphic(0, Box(x, 70, x + 0.5, 300)),))
    assert len(segment(ruled).lines) == len(segment(layout).lines) + 1
