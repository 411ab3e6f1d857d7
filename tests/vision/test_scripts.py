"""Scans in other scripts, from their pixels to their sentences and their text."""

import shutil
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.spelling import DOT_FACES, DOT_SIZES, print_in_dots
from docsum_gui.core.layout import Leaf, PageSize
from docsum_gui.core.quoting.word_order import word_order
from docsum_gui.core.scripts import UNSPACED
from docsum_gui.pages.raster import Raster
from docsum_gui.pages.source import Source
from docsum_gui.recognize import other_scripts, tesseract
from docsum_gui.structure.build import build_document
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import segment_page
from workshop.fit_scripts.typesetter import Paragraph, Style, typeset
from workshop.typeset.scanner import SCANNERS, sense

pytestmark = pytest.mark.skipif(not shutil.which("fc-match"), reason="its pages are set in fonts that fontconfig finds")

TEXTS = {
    "arabic": (
        "تقرير مجلس الميناء",
        "اجتمع مجلس الميناء في الربيع، واستمع إلى تقرير حارس المنارة القديمة.",
        "انطفأ الضوء مرتين في الضباب خلال شتاء عام 1912 الطويل.",
        "هل يمكن إصلاح المنارة قبل عودة السفن من الجنوب؟",
        "قرر المجلس شراء مصباح جديد من المدينة وبناء طريق إلى الميناء.",
    ),
    "persian": (
        "گزارش شورای بندر",
        "شورای بندر در بهار تشکیل شد و گزارش نگهبان فانوس دریایی را شنید.",
        "چراغ در زمستان گذشته دو بار در مه خاموش شد.",
        "آیا پیش از بازگشت کشتی‌ها می‌توان آن را تعمیر کرد؟",
        "شورا تصمیم گرفت یک چراغ بزرگ از پایتخت بخرد.",
    ),
    "hebrew": (
        "דברי מועצת הנמל",
        "מועצת הנמל התכנסה באביב, ושמעה את דברי שומר המגדלור הישן.",
        "האור כבה פעמיים בערפל במהלך החורף של שנת 1912 הארוכה.",
        "האם אפשר לתקן את המגדלור לפני שהספינות חוזרות?",
        "המועצה החליטה לקנות מנורה חדשה בעיר ולסלול דרך אל הנמל.",
    ),
    "hindi": (
        "बंदरगाह परिषद की बैठक",
        "बंदरगाह की परिषद वसंत में मिली, और उसने पुराने रखवाले की बात सुनी।",
        "पिछली सर्दियों में कोहरे के बीच रोशनी दो बार बुझ गई थी।",
        "क्या जहाजों के लौटने से पहले इसकी मरम्मत हो सकती है?",
        "परिषद ने शहर से नया दीपक खरीदने का फैसला किया।",
    ),
    "chinese": (
        "港口委员会的报告",
        "港口委员会在春天开会，听取了老灯塔看守人的报告。",
        "去年冬天，灯光在大雾中熄灭了两次。",
        "船队回来以前能不能把灯塔修好？",
        "委员会决定从城里买一盏新灯，并且修建通往港口的道路。",
    ),
    "japanese": (
        "港の委員会の報告",
        "港の委員会は春に集まり、古い灯台の番人から報告を聞いた。",
        "去年の冬には、霧の中で明かりが二度も消えてしまった。",
        "船が戻る前に灯台を直すことはできないと言われた。",
        "委員会は町で新しいランプを買い、港までの道を作ることにした。",
    ),
    "korean": (
        "항구 위원회의 보고",
        "항구 위원회는 봄에 모여, 오래된 등대를 지키는 사람의 보고를 들었다.",
        "지난 겨울에는 안개 속에서 불빛이 두 번이나 꺼졌다.",
        "배들이 돌아오기 전에 등대를 고칠 수 있을까?",
        "위원회는 도시에서 새 등불을 사고 항구로 가는 길을 내기로 했다.",
    ),
    "english": (
        "Report of the Harbour Board",
        "The harbour board met in the spring, and heard the keeper of the old lighthouse.",
        "The light had gone out twice in the fog of the long winter.",
        "Could it be mended before the ships came back from the south?",
        "The board resolved to buy a new lamp in the town.",
    ),
}
FREE, HEI = Style("FreeSerif", lines=20), Style("WenQuanYi Micro Hei", lines=20)
CASES = {
    "arabic": ("Arab", replace(FREE, direction="rtl")),
    "persian": ("Arab", replace(FREE, direction="rtl")),
    "hebrew": ("Hebr", replace(FREE, direction="rtl")),
    "hindi": ("Deva", FREE),
    "chinese": ("Hani", HEI),
    "japanese": ("Jpan", HEI),
    "japanese vertical": ("Jpan", replace(HEI, direction="ttb")),
    "korean": ("Kore", HEI),
    "english": ("Latn", FREE),
}


@cache
def page_of(name, paragraphs=3, **changes):
    title, *sentences = TEXTS[name.split()[0]]
    body = [Paragraph(sentences[n % 4 :] + sentences[: n % 4]) for n in range(paragraphs)]
    [page] = typeset([Paragraph([title], 1.6), *body], replace(CASES[name][1], **changes))
    return page


def scanned(picture, turns=0, skew=0):
    middle = np.divide(picture.shape[::-1], 2)
    askew = cv2.warpAffine(picture, cv2.getRotationMatrix2D(middle, skew, 1), picture.shape[::-1], borderValue=255)
    pixels = np.ascontiguousarray(np.rot90(sense(askew, SCANNERS["office"], np.random.default_rng(0)), turns))
    return Raster(0, PageSize(*np.multiply(pixels.shape[::-1], 72 / 300).tolist()), pixels, True)


def document_of(raster, turns=None):
    return build_document(gather([segment_page(raster, turns)[0]], [raster.size]))


def sentences_under(document, page, rows):
    """The typesetter's sentence under the middle of each row, on a scan that is neither turned nor skewed."""
    height, width = page.picture.shape
    middles = document.layout.page_boxes(rows).reshape(-1, 2, 2).mean(axis=1) * 300 / 72
    middles = Leaf(0, width, height, np.eye(2, 3)).directed(page.direction).from_page(middles)
    words = [word for line in page.lines for word in line.words]
    true = np.reshape([word.box for word in words], (-1, 2, 2)).mean(axis=1)
    nearest = np.linalg.norm(middles[:, None] - true, axis=2).argmin(axis=1)
    assert (np.diff(nearest) >= 0).all(), "the words are out of order"
    return {words[number].sentence for number in nearest}


@pytest.mark.parametrize("name", [name for name in CASES if name != "english"])
def test_sentences_are_found_in_reading_order_through_two_columns(name):
    page = page_of(name, 5, columns=2, measure=44)
    document = document_of(scanned(page.picture))
    assert {leaf.direction for leaf in document.layout.leaves} == {page.direction}
    assert document.words.main_script(np.arange(len(document.words))) == CASES[name][0]
    found = [sentences_under(document, page, one.words) for one in document.sentences]
    assert [found.count({n}) for n in range(1, 21)].count(1) >= 19
    assert found == sorted(found, key=min)
    assert not document.warnings


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("name", ["arabic", "hebrew", "hindi", "chinese", "japanese vertical", "korean"])
def test_a_turned_and_skewed_page_is_set_upright(name, turns):
    page = page_of(name)
    [found], _ = segment_page(scanned(page.picture, turns, skew=2.5))
    assert (found.leaf.quarter_turns, found.leaf.direction) == (turns, page.direction)
    assert found.text.words.line.max() + 1 == len(page.lines)


@pytest.mark.parametrize("sag", [0, 30])
def test_only_a_bent_page_is_flattened(sag):
    page = page_of("korean")
    y, x = np.indices(page.picture.shape, np.float32)
    bent = cv2.remap(page.picture, x, y - sag * (2 * x / x.max() - 1) ** 2, cv2.INTER_LINEAR, borderValue=255)
    document = document_of(scanned(bent))
    assert bool(document.layout.leaves[0].curl) == bool(sag)
    assert len(document.sentences) == 12


@pytest.mark.parametrize("name", ["hebrew", "japanese vertical"])
def test_the_readers_turn_is_kept(name):
    for turns in (0, 2):
        [found], _ = segment_page(scanned(page_of(name).picture, turns), turns)
        assert (found.leaf.quarter_turns, found.leaf.direction) == (turns, page_of(name).direction)


@pytest.mark.parametrize("name", ["arabic", "hindi", "chinese", "korean"])
def test_prints_of_one_word_share_a_class(name):
    page = page_of(name)
    words = document_of(scanned(page.picture)).words
    true = [word.text.strip(".,،?؟।。，？") for line in page.lines for word in line.words]
    assert len(words) == pytest.approx(len(true), rel=0.03)
    assert len(set(words.term)) == pytest.approx(len(set(true)), rel=1 / 3)


def test_dots_and_vowel_marks_lie_within_their_words():
    vowelled = "".join(letter + "\u064e\u0650"[n % 2] * letter.isalpha() for n, letter in enumerate(TEXTS["arabic"][1]))
    [page] = typeset([Paragraph([vowelled] * 6)], replace(CASES["arabic"][1], pitch=4))
    layout = document_of(Raster(0, PageSize(*page.picture.shape[::-1]), page.picture.copy(), False)).layout
    left = page.picture < 128
    for x0, y0, x1, y1 in np.rint(layout.page_boxes(np.arange(len(layout.words))) + np.array([-3, -3, 3, 3])).astype(
        int
    ):
        left[y0:y1, x0:x1] = False
    assert left.sum() < 0.01 * (page.picture < 128).sum()


@pytest.mark.parametrize("name", ["hebrew", "chinese"])
def test_a_redaction_bar_is_a_covered_row_of_its_sentence(name):
    page = page_of(name)
    line, ink = page.lines[2], page.ink.copy()
    hidden = [word for word in line.words if 300 < word.box[0] < 600]
    ink[line.baseline - 38 : line.baseline + 12, hidden[0].box[0] : hidden[-1].box[2]] = 255
    document = document_of(scanned(page._replace(ink=ink).picture))
    [row] = np.flatnonzero(document.words.covered)
    assert document.words.line[row - 1] == document.words.line[row + 1]
    assert any(row in sentence.words for sentence in document.sentences)


def test_a_block_in_another_script_has_its_own_leaf():
    upper, lower = page_of("english", lines=17), page_of("hebrew", lines=17)
    document = document_of(scanned(np.vstack([upper.picture, lower.picture])))
    assert [leaf.direction for leaf in document.layout.leaves] == ["ltr", "rtl"]
    assert [document.words.main_script(one.words) for one in document.sentences] == ["Latn"] * 12 + ["Hebr"] * 12


def test_latin_print_on_a_halftone_is_no_other_script():
    picture = page_of("english").picture
    y, x = np.indices(picture.shape)
    screen = np.cos(0.55 * (x + y)) + np.cos(0.55 * (x - y)) > 0.5
    found, _ = segment_page(scanned(np.where(screen, 0, picture).astype(np.uint8)))
    assert not any(leaf.text.words.caseless.any() for leaf in found if leaf.text)


@pytest.mark.parametrize("size", DOT_SIZES)
@pytest.mark.parametrize("face", DOT_FACES)
def test_dot_matrix_print_is_no_other_script(face, size, tmp_path):
    (source := tmp_path / "text.txt").write_text(" ".join(TEXTS["english"] * 9), "utf-8")
    pixels = np.array(Image.open(print_in_dots(source, face, size, tmp_path / "dots.tif")).convert("L"))
    found, _ = segment_page(Raster(0, PageSize(612, 792), pixels, True))
    assert [leaf.text.words.caseless.any() for leaf in found] == [False]


def test_the_right_leaf_of_a_hebrew_spread_comes_first():
    picture = page_of("hebrew").picture
    raster = scanned(np.hstack([picture, picture]))
    first, second = (leaf.to_page(np.zeros(2))[0] for leaf in document_of(raster).layout.leaves)
    assert first > second


def saved(page, folder):
    Image.fromarray(page.picture).save(path := folder / "scan.png", dpi=(300, 300))
    return path


@pytest.mark.parametrize("name", ["arabic", "persian", "hebrew", "japanese vertical"])
def test_tesseract_spells_in_logical_order_with_the_pack_that_fits(name, tmp_path):
    page = page_of(name, 1)
    source = Source((saved(page, tmp_path),))
    document = document_of(
        Raster(0, PageSize(*np.multiply(page.picture.shape[::-1], 72 / 300)), page.picture.copy(), False)
    )
    text = other_scripts.read_rows(source, document.layout, np.arange(len(document.words))).text
    spelled, true = (
        [text[row] for row in word_order(document)],
        [word.text for line in page.lines for word in line.words],
    )
    assert SequenceMatcher(None, spelled, true).ratio() > 0.75
    assert ("ی" in "".join(spelled)) == (name == "persian")
    assert (max(map(len, spelled)) <= 2) == (CASES[name][0] in UNSPACED)


def test_a_missing_pack_is_named_once(monkeypatch):
    monkeypatch.setattr(tesseract, "languages", lambda: ["eng", "jpn"])
    raster = scanned(page_of("japanese vertical").picture)
    layout = document_of(raster).layout
    spelling = other_scripts.read_leaf(raster, layout.leaves[0], layout.words)
    transcript = other_scripts.transcribe(layout, [spelling], tesseract.transcribe)
    assert transcript.lacks_pack
    assert not any(transcript.text)
    [message] = transcript.warnings
    assert message.endswith("install tesseract-ocr-jpn-vert.")


def test_characters_keep_their_rows_though_tesseracts_boxes_are_out():
    spans = np.array([[2 * n, 2 * n + 2] for n in range(5)], float)
    is_punctuated = np.array([False, False, True, False, False])
    late = spans.mean(axis=1) + 1.6
    assert other_scripts.align(["一", "二", "三。", "四", "五"], late, spans, is_punctuated, True).tolist() == [
        0,
        1,
        2,
        3,
        4,
    ]
    assert other_scripts.align(["一", "三。", "四", "五"], late[1:], spans, is_punctuated, True)[1:].tolist() == [
        2,
        3,
        4,
    ]


@pytest.mark.parametrize(("simplified", "traditional", "pack"), [(0.84, 0.85, "chi_sim"), (0.72, 0.9, "chi_tra")])
def test_traditional_chinese_must_read_clearly_better(monkeypatch, simplified, traditional, pack):
    sureness = {"chi_sim": simplified, "chi_tra": traditional}
    found = {name: tesseract.Found(["港口"], np.zeros((1, 4)), np.array([sure])) for name, sure in sureness.items()}
    monkeypatch.setattr(tesseract, "read", lambda _, name, __: [found[name]])
    assert other_scripts._best_pack([np.zeros((9, 9))], list(sureness), tesseract.ONE_LINE) == pack
