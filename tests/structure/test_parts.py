"""Books, bundles, issues and legal papers are divided, named and numbered."""

import re
from dataclasses import replace

import pytest

from docsum_gui.core.document import Edits
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.structure.build import build_document
from tests.structure.reading import layout_of, printed, text_of
from workshop.typeset.scanner import scan_pdf
from workshop.typeset.volumes import VOLUMES, random_book

FULL = (84, 40, 1)  # a page of prose


def letters(name):
    return re.sub(r"\W", "", name or "").lower()


def assert_parts(document, volume):
    found = [(part.page, letters(part.name)) for part in document.parts if part.main]
    assert found == [(page, letters(name)) for page, name in volume.starts]


@pytest.mark.parametrize("seed", range(6))
def test_a_book_gives_its_chapters_title_author_and_page_numbers(seed):
    book = random_book(seed, paragraphs=16)
    document = build_document(layout_of(book.pdf))
    assert_parts(document, book)
    assert (letters(document.name), letters(text_of(document, document.authors))) == (
        letters(book.title),
        letters(book.author),
    )
    first = book.starts[0][0]
    assert document.labels[first:] == book.labels[first:]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["newsletter", "law-report", "motion", "letter"])
def test_other_volumes_give_their_parts(kind, seed):
    volume = VOLUMES[kind](seed)
    assert_parts(build_document(layout_of(volume.pdf)), volume)


def starts_f1(documents, volumes):
    """The F1 of the pages on which parts begin, over all the volumes."""
    found = {(at, part.page) for at, document in enumerate(documents) for part in document.parts if part.main}
    true = {(at, page) for at, volume in enumerate(volumes) for page, _ in volume.starts}
    return 2 * len(found & true) / (len(found) + len(true))


def test_articles_in_one_design_and_one_run_of_pages_are_mostly_parted():
    bundles = [VOLUMES["bundle"](seed) for seed in range(6)]
    assert starts_f1([build_document(layout_of(bundle.pdf)) for bundle in bundles], bundles) >= 0.85


def test_pixels_give_the_parts_too(tmp_path):
    volumes = [VOLUMES[kind](seed) for kind in ("motion", "newsletter", "law-report") for seed in range(2)]
    scans = [scan_pdf(volume.pdf).save(tmp_path / f"{at}.tif") for at, volume in enumerate(volumes)]
    with Pool(1) as pool:
        documents = [start(pool, Request(Source((scan,)), "image", cache=False)).result().document for scan in scans]
    assert starts_f1(documents, volumes) >= 0.9
    assert all(" v. " in motion.name for motion in documents[:2])


def manual(opening, other=lambda chapter, page: [FULL]):
    """Four chapters of five pages, the last of them short."""
    pages = []
    for chapter in range(1, 5):
        pages += [[*opening(chapter), (220, 28, chapter)], *(other(chapter, page) for page in (1, 2, 3)), [(84, 12, 2)]]
    return build_document(printed(*pages))


def test_a_section_at_the_top_of_a_page_is_no_chapter():
    document = manual(
        lambda n: [(f"{n} Tides and weirs", 54, 130, 17), (f"{n}.1 The first weir", 54, 190, 15)],
        lambda n, page: [(f"{n}.2 The second weir", 54, 130, 17), (160, 30, 3)] if page == 2 else [(84, 20, 1)],
    )
    assert [(part.page, part.name) for part in document.parts] == [
        (5 * n - 5, f"{n} Tides and weirs") for n in range(1, 5)
    ]


def test_a_label_and_its_number_may_have_a_line_each():
    words = ["", "ONE", "TWO", "THREE", "FOUR"]
    document = manual(
        lambda n: [("CHAPTER", 320, 110, 10), (words[n], 320, 135, 16), ("TIDES AND WEIRS", 220, 175, 16)]
    )
    assert [part.name for part in document.parts] == [f"CHAPTER {word}. TIDES AND WEIRS" for word in words[1:]]


def test_a_running_foot_beside_the_page_number_opens_no_chapter():
    foot = [("Chapter 9. Weirs", 200, 610, 12), ("7", 54, 610, 12)]
    document = manual(
        lambda n: [("Tides and weirs", None, 150, 18)], lambda n, page: [FULL, *foot] if (n, page) == (2, 1) else [FULL]
    )
    assert [part.page for part in document.parts] == [0, 5, 10, 15]


def test_a_table_in_large_type_opens_no_document():
    table = [
        (f"Site{row} Quay{column} 12", 40 + 95 * column, 90 + 20 * row, 13) for row in range(20) for column in range(4)
    ]
    assert len(build_document(printed([FULL], [FULL], [(84, 8, 1)], table, [FULL], [FULL])).parts) == 1


def test_a_cover_opens_its_report_in_a_bundle():
    title = "Erosion Beneath Coastal Bridges"
    first = [
        (title, None, 110, 16),
        ("Abstract", None, 160, 10),
        (180, 6, 7),
        ("Introduction", 54, 280, 12),
        (300, 22, 7),
    ]
    layout = printed([FULL], [FULL], [(84, 10, 1)], [(title, None, 200, 22)], first, [(84, 40, 7)])
    assert [(part.page, part.name) for part in build_document(layout).parts][1:] == [(3, title)]


def opinion(kind):
    caption = ["SUPREME COURT OF THE MARSHES", "JOHN REED, PETITIONER", "v.", "THE TEAL FERRY COMPANY"]
    return [(kind, None, 60, 9), *((text, None, 110 + 16 * n, 10) for n, text in enumerate(caption)), (200, 30, 1)]


def test_opinions_take_the_name_of_their_case_from_a_running_head_which_opens_none():
    goes_on = [("REED v. TEAL FERRY CO.", None, 56, 9), FULL]
    document = build_document(
        printed(opinion("Opinion of the Court"), goes_on, [FULL], opinion("Marsh, J., dissenting"))
    )
    assert [(part.page, part.name) for part in document.parts] == [
        (0, "REED v. TEAL FERRY CO.: Opinion of the Court"),
        (3, "REED v. TEAL FERRY CO.: Marsh, J., dissenting"),
    ]


def test_a_lone_figure_on_the_first_page_is_not_its_number():
    pages = [[FULL, (number, None, 610, 10)] for number in ("1", "300", "301", "302")]
    assert build_document(printed(*pages)).labels == ("299", "300", "301", "302")


def test_the_reader_starts_joins_and_names_parts():
    layout = layout_of(random_book(1, paragraphs=8).pdf)
    found = build_document(layout)
    last, before = found.parts[-2], found.parts[-3]
    joined = build_document(layout, Edits(joins=frozenset({last.first}), names=frozenset({(before.first, "Both")})))
    assert [part.name for part in joined.parts] == [
        *(part.name for part in found.parts[:-3]),
        "Both",
        found.parts[-1].name,
    ]
    row = int(found.sentences[last.sentences[-1]].words[0])
    assert len(build_document(layout, replace(found.edits, starts=frozenset({row}))).parts) == len(found.parts) + 1


def test_a_title_in_small_capitals_under_the_number_is_no_text():
    title = [
        "universal doubt against common sense, with an inquiry into the habits",
        "of the ferrymen and of their passengers",
    ]
    document = manual(lambda n: [(f"CHAPTER {n}", None, 150, 10), (title[0], 54, 180, 10.5), (title[1], 70, 192, 10.5)])
    assert document.parts[1].name == f"CHAPTER 2. {' '.join(title)}"


def test_a_page_number_in_brackets_stays_out_of_the_sentence_that_runs_past_it():
    pages = [
        [(84, 39, n), ("The weir was built of oak and of stone by the people who had lived there for", 54, 552, 10)]
        for n in range(4)
    ]
    document = build_document(printed(*([*page, (f"[{101 + n}]", None, 566, 10)] for n, page in enumerate(pages))))
    assert document.labels == ("101", "102", "103", "104")
    assert not any("[1" in text_of(document, sentence.words) for sentence in document.sentences)


def test_a_dedication_is_no_abstract():
    words = [
        "who throughout his life and in his long public career was",
        "guided by the conviction that the rights of the people",
    ]
    words += ["are not won without a struggle and will not be", "maintained without the vigilance of us all."]
    dedication = [("To My Father", None, 100, 10), *((text, None, 130 + 13 * n, 11) for n, text in enumerate(words))]
    chapters = [page for n in (1, 2, 3) for page in ([(f"Chapter {n}", None, 150, 16), (220, 28, n)], [FULL])]
    document = build_document(printed([("Tidal Weirs", None, 150, 30)], dedication, *chapters))
    assert (document.name, document.abstract) == ("Tidal Weirs", ())


def test_a_half_title_opens_no_chapter_of_its_own():
    chapters = [
        page
        for n in (1, 2, 3)
        for page in ([("TIDES AND WEIRS", None, 200, 16)], [(f"Chapter {n}", None, 150, 16), (220, 28, n)], [FULL])
    ]
    assert [part.page for part in build_document(printed(*chapters[1:])).parts] == [0, 3, 6]
