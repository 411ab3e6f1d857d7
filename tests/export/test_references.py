"""One record serves the citation, RIS, CSV and Word."""

import csv
import zipfile
from dataclasses import replace

import docx
import pytest
import rispy

from docsum_gui.core.errors import ExportError
from docsum_gui.core.imprint import ReferenceType, read_imprint
from docsum_gui.core.marking.annotations import Note
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.core.metadata import Metadata, Reference
from docsum_gui.export.citations import Citations, date_parts, person, plain
from docsum_gui.export.kinds import CSV, RIS, WORD
from docsum_gui.export.material import Material
from docsum_gui.sheet.options import Options
from tests.export.writing import write

ARTICLE = Reference(
    ReferenceType.ARTICLE,
    Metadata("Tides & <b>dues</b>?", "John A. Smith, Jr.; Vincent van Gogh", "3 May 1987", "Harbour Review, 24(2)"),
    pages="104–111",
)
CASE = Reference(ReferenceType.CASE, Metadata("MARSH v. REED", "", "May 17, 1954", "Court of Appeals, No. 12-3"))
BOOK = Reference(ReferenceType.BOOK, Metadata("The Quay", "Port of Leith", "1900", "Reed & Sons"))
CHAPTER = Reference(ReferenceType.CHAPTER, Metadata("Boyhood", "Ann Lee", "1900", "Reed"), "The Quay", "3–9")


@pytest.mark.parametrize(
    ("style", "reference", "cited", "listed"),
    [
        (
            *("apa", ARTICLE, "(Smith & van Gogh, 1987, p. 7)"),
            "Smith, J. A., Jr., & van Gogh, V. (1987). Tides & <b>dues</b>? Harbour Review, 24(2), 104–111.",
        ),
        ("apa", CASE, "(Marsh v. Reed, 1954, p. 7)", "Marsh v. Reed, No. 12-3 (Court of Appeals 1954)."),
        ("apa", BOOK, "(Port of Leith, 1900, p. 7)", "Port of Leith. (1900). The Quay. Reed & Sons."),
        ("apa", CHAPTER, "(Lee, 1900, p. 7)", "Lee, A. (1900). Boyhood. In The Quay (pp. 3–9). Reed."),
        ("apa", Reference(ReferenceType.DOCUMENT, Metadata()), "(a.pdf, n.d., p. 7)", "a.pdf. (n.d.)."),
        ("chicago", CHAPTER, "(Lee 1900, 7)", "Lee, Ann. 1900. “Boyhood.” In The Quay, 3–9. Reed."),
        ("mla", CHAPTER, "(Lee 7)", "Lee, Ann. “Boyhood.” The Quay, Reed, 1900, pp. 3–9."),
    ],
)
def test_a_reference_is_cited_and_listed_in_a_style(style, reference, cited, listed):
    citations = Citations(style, [(reference, "a.pdf")])
    assert plain(citations.cite((reference, "a.pdf"), "7")) == cited
    assert list(map(plain, citations.listed())) == [listed]


def test_two_works_of_one_author_and_year_are_told_apart():
    both = [(BOOK, "a.pdf"), (BOOK._replace(details=BOOK.details._replace(title="Dues")), "b.pdf")]
    assert [Citations("apa", both).cite(one, "1–2") for one in both] == [
        f"(Port of Leith, 1900{letter}, pp. 1–2)" for letter in "ba"
    ]
    assert Citations("mla", both).cite(both[1], "1") == "(Port of Leith, <i>Dues</i> 1)"


def test_a_style_is_read_from_a_file_and_a_bad_one_is_named(tmp_path):
    (path := tmp_path / "own.csl").write_text(
        '<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0"><info/><citation>'
        '<layout prefix="[" suffix="]"><text variable="citation-number"/></layout></citation></style>'
    )
    assert Citations(str(path), [(BOOK, "a"), (CASE, "b")]).cite((CASE, "b"), "1") == "[2]"
    for junk in ("junk", "<html/>"):
        path.write_text(junk)
        with pytest.raises(ExportError, match="is not a CSL style"):
            Citations(str(path), [])


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Mary Jones, M.D.", ["Jones", "Mary"]),
        ("Dr. J. de la Cruz III", ["de la Cruz", "J.", "III"]),
        ("Kiyoshi KOGURE", ["Kogure", "Kiyoshi"]),
        ("Chen, Francine", ["Chen", "Francine"]),
        ("Lewis Research Center", ["Lewis Research Center"]),
    ],
)
def test_a_name_is_filed_by_its_surname(name, parts):
    assert list(person(name).values()) == parts


def test_a_date_has_only_the_parts_that_are_sure():
    dates = (
        "Jan. 23, 1979",
        "March, 1989",
        "1970-03-04",
        "3/4/1970",
        "3/20/2012",
        "Spring 1921",
        "c. 12",
        "2 Mai 1921",
    )
    wanted = [[1979, 1, 23], [1989, 3], [1970, 3, 4], [1970], [2012, 3, 20], [1921], [], [1921]]
    assert [date_parts(Metadata(date=date)) for date in dates] == wanted


@pytest.mark.parametrize(
    ("lines", "imprint"),
    [
        (["Harbour Review (1987) 24:104–111"], ("article-journal", "Harbour Review, 24", "1987")),
        (["HARBOUR REVIEW, Vol. 24, No. 2"], ("article-journal", "Harbour Review, 24(2)", "")),
        (["HIGH COURT OF LEITH", "No. 12-3. Argued May 2"], ("legal_case", "High Court of Leith, No. 12-3", "")),
        (["REED & SONS", "Copyright 1899, 1900 by A. Lee"], ("book", "Reed & Sons", "1900")),
        (["A Thesis submitted to", "University of Leith"], ("thesis", "University of Leith", "")),
        (["July 11, 2018", "Dear Sir,"], ("manuscript", "", "")),
        (["the court of the king", "Table 3, 1987"], (None, "", "")),
    ],
)
def test_the_first_pages_tell_the_type_and_the_source(lines, imprint):
    assert read_imprint("A title", lines) == imprint


@pytest.fixture
def book(of_text):
    texts = {"title": "The Quay", "authors": "John A. Smith, Jr. and Mary Jones, M.D.", "date": "1900"}
    marks = {Mark(MarkKind(kind), (), text) for kind, text in (texts | {"source": "Reed", "type": "book"}).items()}
    words = of_text.document.sentences[3].words
    notes = (Note(Mark(MarkKind.HIGHLIGHT, (), "Ask <w:p> \x00why"), words, 0),)
    return replace(of_text, marks=frozenset(marks), notes=notes)


def test_ris_and_csv_have_the_type_the_publisher_and_the_names_apart(book, tmp_path):
    write(RIS, [book], tmp_path / "a.ris", Options())
    [record] = rispy.load(tmp_path / "a.ris", encoding="utf-8")
    assert (record["type_of_reference"], record["publisher"]) == ("BOOK", "Reed") and "secondary_title" not in record
    assert record["authors"] == ["Smith, John A., Jr.", "Jones, Mary"]
    write(CSV, [book], tmp_path / "a.csv", Options())
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["creator"], row["type"]) == ("John A. Smith, Jr.; Mary Jones, M.D.", "book")


def paragraphs(extracts, path, **options):
    write(WORD, extracts, path, Options(**options))
    return [(paragraph.style.name, paragraph.text) for paragraph in docx.Document(path).paragraphs]


def test_a_word_file_has_headings_cited_quotations_notes_and_references(book, printed, tmp_path):
    found, truth = paragraphs([book], tmp_path / "a.docx"), printed.truth
    assert found[:3] == [
        ("Title", "The Quay"),
        ("Heading 1", "Key sentences"),
        ("Quote", f"“{truth.text_of(truth.sentences[0])}” (Smith & Jones, 1900, p. 1)"),
    ]
    assert ("Note on Quote", "Ask <w:p>  why") in found
    assert found[-2:] == [
        ("Heading 1", "References"),
        ("Bibliography", "Smith, J. A., Jr., & Jones, M. (1900). The Quay. Reed."),
    ]


def test_a_word_file_of_notes_holds_nothing_else(book, of_text, tmp_path):
    found = paragraphs([book, book], tmp_path / "a.docx", only_notes=True, style="mla")
    assert [style for style, _ in found] == [
        *("Title", *("Heading 1", "Quote", "Note on Quote") * 2, "Heading 1", "Bibliography")
    ]
    assert WORD.prepare(Material(of_text, Options(only_notes=True))) is None


def test_a_note_has_its_language_and_direction_and_a_doubtful_word_its_dots(of_spelled_scan, tmp_path):
    texts = ("O comité analisou o orçamento do porto e concluiu que os custos subiram muito.", "שלום עולם")
    notes = tuple(Note(Mark(MarkKind.NOTE, (), text)) for text in texts)
    paragraphs([replace(of_spelled_scan, notes=notes)], tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        body, styles = (archive.read(f"word/{name}.xml").decode() for name in ("document", "styles"))
    assert body.count('<w:lang w:val="pt"/>') == body.count("<w:bidi/>") == body.count('"dotted"') == 1
    assert '<w:lang w:val="en-US"' in styles
