"""The title, the authors and the date of papers of many kinds, and none where the pages give none."""

from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.metadata import printed_metadata, reference_of
from docsum_gui.core.transcript import Transcript
from docsum_gui.structure.build import build_document
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles.front_lines import front_lines
from docsum_gui.structure.titles.keywords import LABEL
from docsum_gui.structure.titles.wording import wording_of
from tests.structure.reading import printed

FULL = (84, 40, 1)
LETTERHEAD = [("THE HARBOUR TRUST", None, 50, 20), ("14 Mill Lane, Eastbridge", None, 66, 9)]
ADDRESSED = [("March 4, 1987", 280, 100, 10), ("Mr. John Teal", 54, 130, 10), ("3 Quay Street", 54, 142, 10)]
SIGNED = [("Dear Mr. Teal:", 54, 200, 10), (220, 14, 1), ("Yours sincerely,", 250, 410, 10), ("Ada Reed", 250, 450, 10)]
MEMO = ["To: John Teal", "From: Ada Reed", "Date: 4 March 1987", "Subject: Repairs to the lower weir"]
THESIS = [
    ("THE SILTING OF TIDAL WEIRS", 90),
    ("IN NORTHERN ESTUARIES", 110),
    ("by", 150),
    ("Ada Mary Reed", 175),
    ("B.S., University of Eastbridge, 1961", 195),
    ("Submitted in partial fulfillment of the", 260),
    ("requirements for the degree of", 275),
    ("DOCTOR OF PHILOSOPHY", 300),
    ("MARSHLAND INSTITUTE OF TECHNOLOGY", 360),
    ("June, 1966", 390),
]
PAPERS = {
    "a letterhead is no title": ([[*LETTERHEAD, *ADDRESSED, *SIGNED]], "", ["Ada Reed"], "1987"),
    "a letter's subject": (
        [[*LETTERHEAD, *ADDRESSED, ("Re: Tolls at the ferry", 54, 175, 10), *SIGNED]],
        "Tolls at the ferry",
        ["Ada Reed"],
        "1987",
    ),
    "a memorandum": (
        [[*LETTERHEAD, *((text, 54, 110 + 18 * n, 10) for n, text in enumerate(MEMO)), (200, 30, 1)]],
        "Repairs to the lower weir",
        ["Ada Reed"],
        "1987",
    ),
    "a thesis in one size": (
        [[(text, None, y, 10) for text, y in THESIS]],
        "THE SILTING OF TIDAL WEIRS IN NORTHERN ESTUARIES",
        ["Ada Mary Reed"],
        "1966",
    ),
    "a stamp is no title, and the year is overleaf": (
        [
            [("CONFIDENTIAL", 250, 40, 22), ("Erosion Beneath Bridges", None, 200, 18), ("Ada Reed", None, 260, 12)],
            [("Copyright 1974 by Marsh Books", None, 400, 9), ("All rights reserved", None, 414, 9)],
            [FULL],
        ],
        "Erosion Beneath Bridges",
        ["Ada Reed"],
        "1974",
    ),
    "pages from the midst of a text": ([[("TIDES AND WEIRS", None, 56, 9), FULL]] * 3, "", [], ""),
}


@pytest.mark.parametrize(("pages", "title", "authors", "year"), PAPERS.values(), ids=PAPERS)
def test_a_paper_gives_what_it_prints_and_no_more(pages, title, authors, year):
    found = printed_metadata(build_document(printed(*pages)), None)
    assert (found.title, found.author_list, found.year) == (title, authors, year)


@pytest.mark.parametrize(
    ("head", "claimed"), [("Journal of Tidal Research", False), ("Journal of a Tidal Voyage", True)]
)
def test_a_journals_name_over_an_article_is_no_title(head, claimed):
    document = build_document(printed([(head, None, 60, 22), ("Ada Reed", None, 90, 11), (130, 30, 1)], [FULL]))
    assert (document.name == head) == claimed


def test_every_author_is_given_without_their_addresses():
    lines = ["Ada Reed and John Teal", "University of Eastbridge", "Mary K. Heron", "Estuary Research Laboratory"]
    head = [(text, None, 150 + 16 * n + 10 * (n // 2), 11 - n % 2) for n, text in enumerate(lines)]
    layout = printed([("The Estimation of Tides", None, 110, 18), *head, ("Abstract", None, 250, 10), (270, 26, 7)])
    assert printed_metadata(build_document(layout), None).author_list == ["Ada Reed", "John Teal", "Mary K. Heron"]


def test_the_contents_on_a_cover_are_not_its_title():
    entries = ["Report of the Harbour Master", "Statement of Tolls and Dues", "Notes on the Repairs to the Weir"] * 2
    cover = [("Annual Accounts of the Harbour Trust", None, 80, 12), ("Contents", 54, 130, 10)]
    for n, entry in enumerate(entries):
        cover += [(entry, 54, 160 + 22 * n, 11), (str(2 + 3 * n), 370, 160 + 22 * n, 11)]
    assert build_document(printed(cover, [FULL], [FULL])).name == "Annual Accounts of the Harbour Trust"


def spelled(document):
    return Transcript.of_layer(document.words.text)


def test_a_title_in_doubt_or_illegible_is_kept_for_the_sheet_and_left_out_of_the_record():
    document = build_document(printed([(text, None, y, 10) for text, y in THESIS]))
    assert printed_metadata(document, spelled(document)).title.startswith("THE SILTING")
    worn = replace(spelled(document), confidence=np.full(len(document.words), 0.1))
    assert printed_metadata(document, worn).title == ""
    assert printed_metadata(replace(document, title_in_doubt=True), spelled(document)).title == ""


def test_a_deed_is_dated_by_its_first_sentence():
    words = [
        "This lease of the mill is made and entered into by both of the parties on this",
        "fifth day of April, 1975.",
    ]
    opening = [(text, 54, 140 + 12 * n, 10) for n, text in enumerate(words)]
    document = replace(build_document(printed([("LEASE", None, 100, 12), *opening, (164, 30, 1)])), date=None)
    assert printed_metadata(document, spelled(document)).date == "April 1975"


def test_each_letter_of_a_bundle_has_its_own_writer_date_and_source():
    other = [("MARSH FERRY COMPANY", None, 50, 20), LETTERHEAD[1], ("June 9, 1988", 280, 100, 10), *ADDRESSED[1:]]
    second = [*other, *SIGNED[:-1], ("Mary Heron", 250, 450, 10)]
    document = build_document(printed([*LETTERHEAD, *ADDRESSED, *SIGNED], second))
    own = [reference_of(document, frozenset(), spelled(document), part).details for part in range(len(document.parts))]
    assert [(one.authors, one.year, one.source) for one in own] == [
        ("Ada Reed", "1987", "The Harbour Trust"),
        ("Mary Heron", "1988", "Marsh Ferry Company"),
    ]


@pytest.mark.parametrize(("page", "chance", "firsts"), [(9, 0.9, [0]), (9, 0.99, [0, 9]), (5, 0.9, [0, 5])])
def test_a_long_files_last_page_must_be_surer_to_begin_a_document(page, chance, firsts, monkeypatch):
    chances = np.zeros((10, 3))
    chances[page, 0] = chance
    monkeypatch.setattr("docsum_gui.structure.parts.starts.opening_chances", lambda *_: chances)
    assert [part.page for part in build_document(printed(*[[FULL]] * 10)).parts] == firsts


@pytest.mark.parametrize(("on_sheet", "firsts"), [("Erosion Beneath the Harbour Bridges", [0]), ("Tolls", [0, 1])])
def test_a_librarys_cover_sheet_belongs_to_the_article_that_it_names(on_sheet, firsts, monkeypatch):
    chances = np.array([[0.5, 0, 0], [0.99, 0, 0]])
    monkeypatch.setattr("docsum_gui.structure.parts.starts.opening_chances", lambda *_: chances)
    sheet = [(on_sheet, None, 80, 16), (200, 6, 1)]
    article = [("Erosion Beneath the Harbour Bridges", None, 80, 16), (130, 30, 1)]
    assert [part.page for part in build_document(printed(sheet, article)).parts] == firsts


@pytest.mark.parametrize("label", ["[54]", "(54)", ".[54"])
def test_a_patents_field_number_is_no_part_of_its_title_even_if_worn(label):
    assert LABEL.match(f"{label} METHOD FOR DREDGING")[0] == label
    assert not LABEL.match("54 Ways to Dredge")


def test_capitals_that_were_taken_for_small_letters_get_their_size_back():
    layout = printed([("tidal weirs", None, 60, 14), FULL])
    words, box = layout.words, layout.words.box.copy()
    box[:2, 1] = words.baseline[:2] - words.size[:2]
    flat = replace(layout, route="image", words=replace(words, box=box))
    plain, mended = (front_lines(Leaves(segment(own)))[0] for own in (layout, flat))
    assert (plain.capitals[0], mended.capitals[0]) == (False, True)
    assert mended.size[0] == pytest.approx(mended.size[1], rel=0.05)


def test_words_that_no_sketch_has_sound_like_their_kin():
    kinds = wording_of(["Ada Reed", "Ingrid Kowalski", "Bureau of Commerce", "Office of the Comptroller"])[:, :-2]
    person, other_person, body, other_body = kinds.argmax(axis=1)
    assert person == other_person != body == other_body


def test_illegible_names_and_dates_are_not_claimed():
    document = build_document(printed([(text, None, y, 10) for text, y in THESIS]))
    worn = replace(spelled(document), confidence=np.full(len(document.words), 0.1))
    assert printed_metadata(document, worn)[1:3] == ("", "")
