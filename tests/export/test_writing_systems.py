"""Digital text that has no capitals or spaces, or runs from the right or down the page: read, sought and exported."""

from itertools import pairwise

import docx
import numpy as np
import pymupdf
import pytest

from docsum_gui.core.layout import PageSize
from docsum_gui.core.marking.anchors import Spot, span_at
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.core.quoting.hyphenation import Hyphenation
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.quoting.writing import joined, words_of
from docsum_gui.core.transcript import Transcript
from docsum_gui.export import sheet, word
from docsum_gui.export.plain_text import page_texts
from docsum_gui.pages.formats.typesetting import set_text, to_pdf
from docsum_gui.pages.source import Source
from docsum_gui.pages.text.layer import gather, read_digital, read_page
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.search.finder import Finder
from docsum_gui.search.passages import Passages, Question, rank_passages
from docsum_gui.search.query import SearchQuery
from docsum_gui.sheet.content import sentence_passage
from docsum_gui.sheet.cutting import Cutter
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.reflow import set_passage
from docsum_gui.store.layer_marks import on_print
from docsum_gui.structure.build import build_document
from docsum_gui.summary.phrases import find_keyphrases
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.stopwords import stop_odds
from tests.export.writing import write

SENTENCES = {
    "Hebr": [
        "הספרייה (שנפתחה בשנת 1998) קנתה ב-New York City עוד 12 ספרים.",
        "הַיֶּלֶד קָרָא סֵפֶר יָשָׁן בַּגִּנָּה.",
        'האם צה"ל החזיר את המפות לארכיון?',
    ],
    "Arab": [
        "فتحت المكتبة (في الأعوام 1990-1995) فرعا في New York لا غير.",
        "قَرَأَ الوَلَدُ كِتَابًا قَدِيمًا.",
        "هل أعاد الباحث الخرائط إلى الأرشيف؟",
    ],
    "Deva": ["पुस्तकालय ने पिछले वर्ष बारह किताबें खरीदीं।", "विद्यार्थी ने पुरानी किताब पढ़ी।", "क्या नक्शे लौटा दिए गए?"],
    "Hani": ["图书馆在New York买了12本书，都很旧。", "孩子读了《山海经》。", "研究员把地图还给档案馆了吗？"],
    "Jpan": [
        "図書館はコンピューターを１．５万円で買った。",
        "子供は「古い本」をちょっと読んだ。",
        "地図はもう返しましたか？",
    ],
    "Kore": ["도서관은 작년에 책 12권을 샀다.", "아이는 오래된 책을 읽었다.", "연구원이 지도를 돌려주었는가?"],
}


def markdown(folder, script, suffix=".md"):
    space = "" if script in ("Hani", "Jpan") else " "
    (path := folder / f"text{suffix}").write_text("\n\n".join([space.join(SENTENCES[script] * 3)] * 2), "utf-8")
    return path


def read(layout):
    return build_document(layout), Transcript.of_layout(layout)


def read_pdf(pdf):
    return read(gather([read_digital(page) for page in pdf], [PageSize(*page.rect[2:]) for page in pdf]))


def sentences(document, transcript):
    return [quote(document, sentence.words, transcript) for sentence in document.sentences]


def extract_of(path):
    document, transcript = read(read_layout(path))
    return Extract(Source((path,)), document, (0, 1, 2), (), transcript)


@pytest.mark.parametrize("suffix", [".md", ".txt"])
@pytest.mark.parametrize("script", SENTENCES)
def test_typed_text_gives_its_sentences(script, suffix, tmp_path):
    assert sentences(*read(read_layout(markdown(tmp_path, script, suffix)))) == SENTENCES[script] * 6


@pytest.mark.parametrize("script", SENTENCES)
def test_a_text_layer_is_read_in_logical_order_where_its_words_were_set(script, tmp_path):
    path = markdown(tmp_path, script)
    typed, (document, transcript) = read_layout(path), read_pdf(to_pdf(set_text(path)))
    assert list(transcript.text) == list(typed.words.text)
    rows = np.arange(len(typed.words))
    assert np.allclose(document.layout.page_boxes(rows)[:, ::2], typed.page_boxes(rows)[:, ::2], atol=1.5)


def test_arabic_is_set_joined_and_from_the_right_margin(tmp_path):
    (path := tmp_path / "text.md").write_text("سسسسس", "utf-8")
    page = to_pdf(set_text(path))[0].get_pixmap(dpi=216, colorspace=pymupdf.csGRAY)
    inked = np.flatnonzero((np.frombuffer(page.samples, np.uint8).reshape(page.h, page.w) < 200).any(axis=0))
    assert np.diff(inked).max() == 1
    assert inked[-1] / 3 == pytest.approx(595 - 64, abs=1)


def test_presentation_forms_become_letters():
    pdf = painted((300, "\ufee1\ufefc\ufeb3"))  # lam and alef are one glyph
    assert page_texts(*read_pdf(pdf)) == ["سلام\n"]


def painted(*pieces):
    """A page on which each piece of text stands from the left, at its x."""
    page = (pdf := pymupdf.open()).new_page()
    writer = pymupdf.TextWriter(page.rect)
    for x, text in pieces:
        writer.append((x, 100), text, fontsize=10)
    writer.write_text(page)
    return pdf


@pytest.mark.parametrize("brackets", ["()", ")("])
def test_brackets_face_their_words_however_they_are_stored(brackets):
    assert page_texts(*read_pdf(painted((300, f"{brackets[0]}ןשי{brackets[1]} רפס")))) == ["ספר (ישן)\n"]


def test_white_that_kerning_leaves_in_a_word_is_no_space():
    start = "דג דג בא בא רפ"
    pdf = painted((300, start), (301.4 + 10 * sum(map(pymupdf.Font("helv").text_length, start)) / 11, "ס"))
    assert page_texts(*read_pdf(pdf)) == ["ספר אב אב גד גד\n"]


def test_a_layer_that_keeps_only_the_order_of_its_shapes_is_left_to_the_pixels():
    assert read_digital(painted((100, "िकताब पढ़ी"))[0]) is None


def test_a_covered_word_is_a_gap_in_its_place():
    pdf = painted((300, "ןשי"), (320, "ידוס"), (345, "רפס"))
    pdf[0].draw_rect((318, 88, 342, 104), fill=(0, 0, 0))
    assert page_texts(*read_pdf(pdf)) == ["ספר […] ישן\n"]


def test_sideways_latin_words_beside_hebrew_keep_their_spaces():
    pdf = painted((300, "ןשי רפס"))
    for y, text in (400, "see"), (382, "over"):
        pdf[0].insert_text((50, y), text, fontsize=10, rotate=90)
    assert page_texts(*read_pdf(pdf)) == ["ספר ישן\nsee over\n"]


def test_a_hyphen_after_hebrew_breaks_no_word():
    assert Hyphenation([]).joint("ו-", "VIII") == "-"


def test_a_passage_in_the_other_direction_has_its_own_leaf(tmp_path):
    english = "The library bought twelve more books last year, and all of them were old. Nobody has read them yet."
    (path := tmp_path / "text.md").write_text(f"{' '.join(SENTENCES['Hebr'] * 2)}\n\n{english}", "utf-8")
    for document, transcript in read(read_layout(path)), read_pdf(to_pdf(set_text(path))):
        assert [leaf.direction for leaf in document.layout.leaves] == ["rtl", "ltr"]
        assert " ".join(transcript.text).endswith(english)


def test_latin_text_keeps_its_spaces_and_the_order_of_what_it_quotes(tmp_path):
    text = "The city of 北京 has a gate, and over it stands שלום עליכם in large letters."
    (path := tmp_path / "text.md").write_text(text, "utf-8")
    assert joined(words_of(text)) == text
    assert page_texts(*read_pdf(to_pdf(set_text(path)))) == [text + "\n"]


@pytest.fixture
def vertical(tmp_path):
    """Columns of fifteen characters, each painted by itself, as browsers do."""
    page = (pdf := pymupdf.open()).new_page()
    writer = pymupdf.TextWriter(page.rect)
    for place, character in enumerate(text := "三人は川の上の工場で一日中本を読んでいたが雨は止まなかった" * 3):
        writer.append((500 - 20 * (place // 15), 100 + 12 * (place % 15)), character, pymupdf.Font("japan"), 12)
    writer.write_text(page)
    pdf.save(tmp_path / "vertical.pdf")
    return Source((tmp_path / "vertical.pdf",)), text, *read_pdf(pdf)


def test_vertical_text_is_read_down_and_from_the_right_and_set_upright(vertical):
    source, text, document, transcript = vertical
    assert page_texts(document, transcript)[0].replace("\n", "") == text
    passage = sentence_passage(document, 0, transcript)
    inks = {one.text: one.pixels < 128 for one in Cutter(source, document.layout).images([passage])[passage].spans[0]}
    assert inks["三"].sum(axis=1).max() > 3 * inks["三"].sum(axis=0).max()
    assert inks["川"].sum(axis=0).max() > 3 * inks["川"].sum(axis=1).max()


@pytest.mark.parametrize(
    ("script", "query", "hit"),
    [
        ("Hebr", "הילד", "הַיֶּלֶד"),
        ("Hebr", "הַמַּפּוֹת", "המפות"),
        ("Hebr", 'צה"ל', 'צה"ל'),
        ("Arab", "الولد", "الوَلَدُ"),
        ("Arab", "الارشيف", "الأرشيف؟"),
        ("Deva", "किताब", "किताब"),
        ("Hani", "地图", "地图"),
        ("Jpan", "コンピューター", "コンピューター"),
        ("Kore", "도서관", "도서관은"),
    ],
)
def test_search_needs_no_spaces_and_no_vowel_marks(script, query, hit, tmp_path):
    document, transcript = read(read_layout(markdown(tmp_path, script)))
    hits = Finder(document, transcript).find(SearchQuery.parse(query))
    assert [quote(document, one.rows, transcript) for one in hits if one.exact] == [hit] * 6


@pytest.mark.parametrize(("script", "question"), [("Hani", "谁还了地图？"), ("Hebr", "מפות"), ("Arab", "خرائط")])
def test_a_question_finds_its_sentence(script, question, tmp_path):
    document, transcript = read(read_layout(markdown(tmp_path, script)))
    ranked = rank_passages(Question.typed(question), [Passages.spelled(document, sentences(document, transcript))])
    assert sorted(ranked.order.tolist()) == list(range(2, 18, 3))


def test_key_phrases_without_spaces_are_whole_runs_that_recur(tmp_path):
    places = zip("东南西北中上下内", "春夏秋冬早晚昨今", "修建拆造买卖看守", strict=True)
    (path := tmp_path / "text.md").write_text("".join(f"{a}的跨海大桥{b}的{c}的。" for a, b, c in places), "utf-8")
    document, transcript = read(read_layout(path))
    phrases = find_keyphrases(prose := Prose.of(document), stop_odds(prose))
    assert [(quote(document, phrase.words, transcript), phrase.count) for phrase in phrases] == [("跨海大桥", 8)]


def test_a_dot_between_two_characters_is_cut_though_it_is_in_no_box(tmp_path):
    (path := tmp_path / "text.md").write_text("研究员卡万・肖特把地图还了。", "utf-8")
    layout, passage = read_layout(path), Passage(PassageKind.SENTENCE, (tuple(range(12)),))
    whole = Cutter(Source((path,)), layout).images([passage])[passage].spans[0][4]
    layout.words.box[4, 2] -= 11
    assert Cutter(Source((path,)), layout).images([passage])[passage].spans[0][4].width == whole.width


def test_a_sentence_from_the_right_is_set_flush_right_in_its_order(tmp_path):
    extract = extract_of(markdown(tmp_path, "Hebr"))
    passage = sentence_passage(extract.document, 0, extract.transcript)
    cut = Cutter(extract.source, extract.document.layout).images([passage])[passage]
    lines = set_passage(passage, cut, 200).lines
    assert " ".join(one.text for line in lines for one in line.words) == SENTENCES["Hebr"][0]
    assert [line.words[0].box.x1 for line in lines] == [170] * len(lines)
    assert all(one.box.x0 > other.box.x1 for line in lines for one, other in pairwise(line.words))
    number = next(one.pixels < 128 for one in cut.spans[0] if one.text == "12")
    left, right = np.array_split(number, 2, axis=1)
    assert left.sum(axis=0).max() > 0.8 * len(number) > right.sum(axis=0).max()  # the stem of the 1: no mirror image


@pytest.mark.parametrize("script", ["Hebr", "Arab", "Hani"])
def test_the_sheets_unseen_text_is_read_back_in_order(script, tmp_path, run_tool):
    write(sheet, [extract_of(markdown(tmp_path, script))], tmp_path / "sheet.pdf", Options())
    assert SENTENCES[script][2][:-1] in run_tool("pdftotext", tmp_path / "sheet.pdf", "-").decode()


def test_a_file_name_in_another_script_is_set_in_its_order(tmp_path):
    extract = extract_of(markdown(tmp_path, "Arab").rename(tmp_path / "الأرشيف.md"))
    write(sheet, [extract], tmp_path / "sheet.pdf", Options())
    with pymupdf.open(tmp_path / "sheet.pdf") as pdf:
        assert "الأرشيف.md" in gather([read_page(pdf[0])], ()).words.text


def test_marks_that_were_stored_on_unshaped_text_stay_on_their_words(tmp_path):
    text = "הספרייה קנתה עוד ספרים השנה.\n\nपुस्तकालय ने बारह किताबें खरीदीं।\n\n孩子读了书。 地图还了。"
    (path := tmp_path / "text.md").write_text(text, "utf-8")
    stored = {
        "קנתה עוד": [(0, 0.1768, 0.09234, 0.21649, 0.10436), (0, 0.22111, 0.09234, 0.24611, 0.10436)],
        "बारह किताबें": [(0, 0.19787, 0.11781, 0.22742, 0.12983), (0, 0.23204, 0.11781, 0.2736, 0.12983)],
        "地图还了。": [(0, 0.22311, 0.14329, 0.31555, 0.15531)],
    }
    marks = frozenset(Mark(MarkKind.HIGHLIGHT, tuple(map(Spot._make, spots)), words) for words, spots in stored.items())
    moved = on_print(Source((path,)), layout := read_layout(path), marks)
    found = {mark.text: joined(map(layout.spelling, span_at(layout, mark.anchor))) for mark in moved}
    assert found == {words: words for words in stored}
    assert on_print(Source((path,)), layout, moved) == moved


def test_word_gets_right_to_left_paragraphs_in_which_only_latin_runs_the_other_way(tmp_path):
    write(word, [extract_of(markdown(tmp_path, "Hebr"))], tmp_path / "note.docx", Options())
    quoted = next(one for one in docx.Document(tmp_path / "note.docx").paragraphs if one.style.name == "Quote")
    assert "<w:bidi/>" in quoted._p.xml
    assert [(run.text, run.font.rtl) for run in quoted.runs[:3]] == [
        ("“הספרייה (שנפתחה בשנת 1998) קנתה ב-", True),
        ("New York City", None),
        (" עוד 12 ספרים.”", True),
    ]
