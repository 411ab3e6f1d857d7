"""Titles, authors and headings outside the usual article, and names that are misspelled."""

from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.document import Edits
from docsum_gui.core.metadata import printed_metadata
from docsum_gui.core.words import Opening
from docsum_gui.recognize.lexicon import lexicon_for
from docsum_gui.structure.build import build_document
from docsum_gui.structure.layout.display_words import display_words
from docsum_gui.structure.titles.chapter_names import renumbered, respelled
from docsum_gui.structure.titles.court_cases import under_one_case
from docsum_gui.structure.titles.names import name_of
from tests.structure.reading import printed, text_of
from workshop.typeset import invent_article

FULL = (84, 40, 1)
SECTIONS = [("Abstract", None, 200, 10), (220, 6, 7), ("Introduction", 54, 320, 12), (340, 20, 7)]


def from_pixels(layout, spelled):
    """As if seen in pixels, with just those spellings."""
    return replace(layout, route="image", words=replace(layout.words, text=None), display_text=spelled)


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (
            [
                ("WEIRS", 90, 40),
                ("A Challenge to the River", 150, 18),
                ("By ADA REED", 230, 14),
                ("Marsh Books", 560, 34),
            ],
            "WEIRS: A Challenge to the River",
        ),
        (
            [("ERRORS", 100, 20), ("AND", 122, 10), ("REMEDIES", 156, 30), ("IN THE SOUTH", 186, 20)],
            "ERRORS AND REMEDIES IN THE SOUTH",
        ),
        ([("Recent Work on Weirs", 200, 20), ("A. B. Reed, C. D. Teal", 224, 20)], "Recent Work on Weirs"),
        ([("Tidal Weirs", 150, 16), ("15 January 1998", 230, 13), ("By Ada Reed", 280, 12)], "Tidal Weirs"),
    ],
    ids=["subtitle", "several sizes", "names in the title's type", "a date over the byline"],
)
def test_a_title_page_gives_the_title(lines, name):
    cover = [(text, None, y, size) for text, y, size in lines]
    assert build_document(printed(cover, [FULL], [FULL])).name == name


def test_an_article_is_cited_without_a_note_s_mark_and_with_its_authors_apart():
    head = [
        ("The Estimation of Tides", 100, 110, 18),
        ("1", 288, 103, 9),
        ("Ada Reed", 90, 150, 11),
        ("John Teal", 270, 150, 11),
    ]
    head.append(("Estuary Research Labs", 90, 163, 11))
    metadata = printed_metadata(build_document(printed([*head, *SECTIONS], [FULL])), None)
    assert (metadata.title, metadata.author_list) == ("The Estimation of Tides", ["Ada Reed", "John Teal"])


def test_numbers_give_the_levels_and_neither_an_item_nor_a_formula_heads_a_section():
    page = []
    for place, (text, size) in enumerate(
        [
            ("1 Introduction", 15),
            ("1.1 Early weirs", 13),
            ("1.1.1 Timber weirs", 12),
            ("p(x) = a + b", 13),
            ("1.2 Late weirs", 13),
        ]
    ):
        page += [(text, 54, 130 + 95 * place, size), (150 + 95 * place, 5, place)]
    document = build_document(printed([("The Building of Weirs", None, 80, 20), *page], [FULL]))
    assert [(heading.level, text_of(document, heading.words)) for heading in document.headings] == [
        (1, "1 Introduction"),
        (2, "1.1 Early weirs"),
        (3, "1.1.1 Timber weirs"),
        (2, "1.2 Late weirs"),
    ]


def test_a_chapter_s_name_follows_its_running_heads_and_common_words():
    layout, english = printed([FULL]), lexicon_for(["the", "of", "which", "with"])
    heads = from_pixels(layout, {0: "PATENTS", 50: "PATENTS"})
    assert respelled("4. Parents", heads, english) == "4. Patents"
    assert respelled("The Fcrry at Rushton", heads, english) == "The Ferry at Rushton"
    assert respelled("A Patent", heads, english) == "A Patent"


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (["CHAPTER I. A", "CHAPTER III. B", "CHAPTER III. C"], ["CHAPTER I. A", "CHAPTER II. B", "CHAPTER III. C"]),
        (["12. A", "13. B", "1+. C"], ["12. A", "13. B", "14. C"]),
        (["3. A", "4. B", "Index"], ["3. A", "4. B", "Index"]),
        (["3. A", "4. B", "Appendix A. C"], ["3. A", "4. B", "Appendix A. C"]),
    ],
)
def test_a_misread_number_follows_its_neighbours(names, wanted):
    assert renumbered(names) == wanted


@pytest.mark.parametrize(
    ("spelled", "name"),
    [("Tidal Weirs1", "Tidal Weirs"), ("Ti$al We1rs", None), ("H0W T0", "HOW TO"), ("Charter Party", "Charter Party")],
)
def test_a_name_is_tidied_or_withheld(spelled, name):
    layout = printed([("Tidal Weirs", 54, 100, 18)])
    assert name_of(from_pixels(layout, dict(enumerate(spelled.split()))), np.arange(2)) == name


def test_a_script_that_spells_no_words_keeps_its_sentences_and_title_but_has_no_name():
    layout = printed([("Tidal Weirs Along Northern Rivers", None, 110, 18), *SECTIONS[1::2]], [FULL])
    foreign = from_pixels(layout, dict(enumerate(["Mctopw", "Hebhato", "Otjibjia", "Peiiak", "Kibeie"])))
    unknown = replace(foreign.words, cue=np.zeros_like(layout.words.cue), script=np.full(len(layout.words), b"Zzzz"))
    document = build_document(replace(foreign, words=unknown))
    assert (document.name, document.title.tolist(), document.warnings) == (None, [0, 1, 2, 3, 4], ())
    assert len(document.sentences) > 20


def test_few_words_of_a_plain_page_are_spelled_and_all_of_a_title_page():
    words = printed([("Tidal Weirs", None, 56, 9), FULL, ("17", None, 610, 10)]).words
    assert sorted(words.text[row] for row in display_words(words, 5)[0].nonzero()[0]) == ["17", "Tidal", "Weirs"]
    words = printed([("the building of tidal weirs", None, 150, 22), ("by ada reed", None, 220, 12)]).words
    assert words.opening[:, Opening.LOWER].all()
    assert display_words(words, 5)[0].all()


def test_an_author_s_initial_makes_no_case():
    head = [("The Estimation of Tides", None, 110, 18), ("Ada Reed, C. V. Teal, and John Marsh", None, 150, 12)]
    head.append(("Division of Hydrology", None, 170, 9))
    assert build_document(printed([*head, *SECTIONS], [FULL])).name == "The Estimation of Tides"


def test_a_typed_title_stands_over_its_byline():
    lines = [
        "NATIONAL COMMITTEE FOR HARBOURS",
        "",
        "",
        "EROSION UNDER WEIRS WITH UNEVEN",
        "",
        "FLOORS OF OAK AND STONE",
    ]
    head = [(text, None, 70 + 11 * place, 10) for place, text in enumerate([*lines, "", "By Ada Reed"]) if text]
    document = build_document(printed([*head, *SECTIONS], [FULL]))
    assert document.name == "EROSION UNDER WEIRS WITH UNEVEN FLOORS OF OAK AND STONE"


def test_a_table_has_few_of_its_words_spelled():
    cells = [(f"Quay {row}{column}", 30 + 65 * column, 40 + 14 * row, 9) for row in range(40) for column in range(6)]
    assert display_words(printed(cells).words, 5)[0].sum() < 60


def test_only_the_papers_of_one_case_share_its_name():
    names = ["1. Doubt against Sense", "2. Doubt against Sense Again"]
    assert under_one_case(names) == names
    names = ["REED v. TEAL: Syllabus", "JOHN REED v. ADA TEAL: Marsh, J., concurring", "MARSH v. HERON"]
    assert under_one_case(names) == [names[0], "REED v. TEAL: Marsh, J., concurring", names[2]]


def test_the_parties_of_a_case_that_begins_in_mid_page_are_spelled():
    heads = [("A LARGE HEADING OF JUST EIGHT PLAIN WORDS", None, y, 13) for y in (200, 218, 236)]
    parties = [("MARSH FERRY", None, 300, 10), ("v.", None, 314, 10), ("REED MILLS", None, 328, 10)]
    words = printed([(84, 8, 1), *heads, *parties, (360, 20, 2)]).words
    assert {"MARSH", "FERRY", "REED", "MILLS"} <= {words.text[row] for row in display_words(words, 5)[0].nonzero()[0]}


def test_a_part_that_the_reader_starts_at_a_section_is_named_after_it(read):
    article = read(invent_article(seed=1))
    heading = [heading for heading in article.document.headings if heading.level == 1][1].words
    parts = build_document(article.layout, Edits(starts=frozenset({int(heading[0])}))).parts
    assert parts[1].name == text_of(article.document, heading)
