"""Which words of a scanned page are spelled for structure, and which of them with care."""

from docsum_gui.structure.layout.display_words import display_words
from tests.structure.reading import printed


def chosen(items, page):
    words = printed(items).words
    return [{text for text, kept in zip(words.text, mask, strict=True) if kept} for mask in display_words(words, page)]


def test_a_page_number_is_spelled_with_care_and_a_running_head_or_a_section_s_heading_without():
    head, section, number = ("TIDAL WEIRS", None, 56, 9), ("SLUICE GATES", None, 340, 10), ("17", None, 610, 10)
    wanted, careful = chosen([head, (84, 19, 1), section, (364, 18, 2), number], 5)
    assert (wanted, careful) == ({"TIDAL", "WEIRS", "SLUICE", "GATES", "17"}, {"17"})


def test_a_chapter_s_title_is_spelled_with_care():
    _, careful = chosen([("CHAPTER IV", None, 90, 14), ("The Old Weir", None, 120, 14), (160, 30, 1)], 9)
    assert careful == {"CHAPTER", "IV", "The", "Old", "Weir"}


def test_neither_references_nor_the_rows_of_a_table_are_spelled():
    cited = "Reed, A., Teal, C. V. and Marsh, J. The Estimation Of Tides In Northern Rivers"
    references = [(cited, 54, 84 + 12 * row, 10) for row in range(8)]
    cells = [("Quay Wall", 54 + 70 * column, 200 + 14 * row, 10) for row in range(4) for column in range(5)]
    assert chosen([("REFERENCES", None, 60, 12), *references, *cells, (280, 24, 1)], 9)[0] == {"REFERENCES"}
