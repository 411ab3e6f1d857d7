import pickle
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.spelling import print_in_dots, words_of
from docsum_gui.core.layout import PageSize
from docsum_gui.core.transcript import DOUBTFUL
from docsum_gui.core.words import GAP
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.context import WordLinks
from docsum_gui.recognize.document import spell_words, transcribe
from docsum_gui.recognize.images import spell_images
from docsum_gui.recognize.networks import SHIPPED
from docsum_gui.recognize.page import spell_columns, spell_leaf, spell_rows
from docsum_gui.vision.geometry.leaves import cut_leaves
from docsum_gui.vision.page import segment_leaves
from docsum_gui.vision.words.spaces import ColumnRuns
from workshop.typeset import Role

RUSSIAN = ["Совет гавани собрался весной и выслушал доклад смотрителя маяка,", "который дважды гас в тумане."] * 3
GEORGIAN = ["ნავსადგურის საბჭო გაზაფხულზე შეიკრიბა და შუქურის მცველს მოუსმინა"] * 4
GREEK = ["Το συμβούλιο του λιμανιού συνεδρίασε την άνοιξη και άκουσε τον φύλακα", "του φάρου που έσβησε δύο φορές."] * 3


@pytest.mark.parametrize("font", ["tiro", "tiit", "tibo", "helv", "cour"])
def test_clean_print_is_spelled_with_its_case_and_punctuation(spell, print_lines, letter_lines, font):
    assert spell(print_lines(letter_lines, font)).words() == " ".join(letter_lines).split()


def test_accents_and_ligatures(spell, print_lines):
    lines = [
        "Le garçon a été très étonné de voir la forêt près du château.",
        "Die Straße führt über die Brücke zur größten Mühle der Stadt.",
        "Não há informação sobre el niño que llegó mañana, på svenska.",
        "The \ufb01rst \ufb02oor of the building was closed for the winter.",
    ]
    expected = " ".join(lines).replace("\ufb01", "fi").replace("\ufb02", "fl").split()
    assert spell(print_lines(lines)).words() == expected


def test_the_body_of_a_scanned_article(spell, scanned):
    spelled = spell(scanned.images[0])
    true = Counter(word.text for word in scanned.truth.words if word.page == 0 and word.role == Role.BODY)
    assert (true & Counter(spelled.words())).total() > 0.97 * true.total()
    assert spelled.transcript.doubtful.mean() < 0.05
    assert not spelled.transcript.warnings


def test_a_turned_page_is_spelled_alike(spell, letter):
    assert spell(np.rot90(letter.raster.pixels)).words() == letter.words()


@pytest.mark.parametrize("lines", [RUSSIAN, GREEK])
def test_cyrillic_and_greek_are_spelled_in_their_own_letters(spell, print_lines, lines):
    spelled = spell(print_lines(lines))
    assert spelled.words() == " ".join(lines).split()
    assert not spelled.transcript.warnings


def test_another_script_gives_a_message_and_no_gibberish(spell, print_lines):
    spelled = spell(print_lines(GEORGIAN))
    assert spelled.words() == []
    assert spelled.transcript.doubtful.all()
    assert "script on page 1 cannot be spelled" in spelled.transcript.warnings[0]
    cut = spell_images(spelled.pictures())
    assert not any(cut.text)
    assert "cannot be spelled" in cut.warnings[0]


@pytest.mark.parametrize(("word", "spelling"), [("предложение", "предложение"), ("πρόταση", "πρόταση"), ("המשפט", GAP)])
def test_one_foreign_word_is_spelled_or_is_a_gap(spell, print_lines, letter_lines, word, spelling):
    spelled = spell(print_lines([*letter_lines, f"The word {word} means a sentence."]))
    assert spelled.words()[-6:] == ["The", "word", spelling, "means", "a", "sentence."]
    assert not spelled.transcript.warnings


def test_raised_figures_fractions_and_signs(spell, print_lines, letter_lines):
    lines = [*letter_lines, "It held 10⁶ cells in 2½ litres of H₂O in 1887⁴ and cost ¥750."]
    assert spell(print_lines(lines)).words() == " ".join(lines).split()


def test_a_word_that_is_struck_out_is_a_gap(spell, letter):
    row = list(letter.transcript.text).index("failed")
    x0, _, x1, y1 = (letter.layout.page_boxes(np.array([row]))[0] * 300 / 72).astype(int)
    pixels = letter.raster.pixels.copy()
    pixels[y1 - 13 : y1 - 10, x0:x1] = 0
    assert spell(pixels).words() == [GAP if word == "failed" else word for word in letter.words()]


def test_spaced_letters_are_one_word(spell, print_lines, letter_lines):
    spelled = spell(print_lines([*letter_lines, "The surveyor  V a r n a b y  measured the quay.", "P R E F A C E"]))
    assert spelled.words()[-7:] == ["The", "surveyor", "Varnaby", "measured", "the", "quay.", "PREFACE"]


def test_a_blank_page_has_an_empty_transcript(spell):
    transcript = spell(np.full((900, 700), 255, np.uint8)).transcript
    assert (len(transcript.text), len(transcript.confidence), transcript.warnings) == (0, 0, ())


def test_a_covered_word_is_a_gap(letter):
    words = letter.layout.words
    layout = replace(letter.layout, words=replace(words, covered=np.arange(len(words)) == 2))
    assert transcribe(layout, [spell_leaf(letter.strips[0])]).text[2] == GAP


def test_a_smudged_word_is_doubtful(spell, letter):
    row = list(letter.transcript.text).index("Halvorsen")
    x0, y0, x1, y1 = (letter.layout.page_boxes(np.array([row]))[0] * 300 / 72).astype(int)
    pixels = letter.raster.pixels.copy()
    word = pixels[y0 + 8 : y1, x0 + 30 : x1 - 30]
    word[:] = (
        255 * np.random.default_rng(0).integers(0, 2, (20, 50)).repeat(5, 0).repeat(5, 1)[: len(word), : word.shape[1]]
    )
    smudged = spell(pixels)
    doubtful = smudged.layout.page_boxes(np.flatnonzero(smudged.transcript.doubtful)) * 300 / 72
    assert len(doubtful)
    assert np.all((doubtful[:, 0] > x0 - 9) & (doubtful[:, 2] < x1 + 9))


def test_some_rows_are_spelled_as_they_are_among_all(letter):
    rows = np.array([0, 5, 6, 7, 30])
    assert spell_rows(letter.strips[0], rows) == [letter.transcript.text[row] for row in rows]
    assert spell_rows(letter.strips[0], rows[:1]) == [letter.transcript.text[0]]
    assert spell_rows(letter.strips[0], rows[:0]) == []


def test_a_false_split_is_mended_and_a_missed_space_is_read(letter):
    strip, text = letter.strips[0], list(letter.transcript.text)
    start, stop = (int(side[text.index("harbour")]) for side in (strip.words.start, strip.words.stop))
    middle, end = (start + stop) // 2, int(strip.words.stop[text.index("board")])

    def spelled(starts, stops):
        return list(spell_columns(strip.strip.pixels, ColumnRuns(np.array(starts), np.array(stops)), SHIPPED).text)

    assert spelled([start, middle + 1], [middle, stop]) == ["harbour", ""]
    assert spelled([start], [end]) == ["harbour board"]


def test_cut_words_are_spelled(letter):
    assert list(spell_images(letter.pictures()).text) == list(letter.transcript.text)
    assert len(spell_images([]).text) == 0


def test_a_leaf_spelling_crosses_between_processes(letter):
    spelling = pickle.loads(pickle.dumps(spell_leaf(letter.strips[0])))
    assert list(transcribe(letter.layout, [spelling]).text) == list(letter.transcript.text)


def test_doubled_digits_are_kept(spell, print_lines, letter_lines):
    lines = [
        *letter_lines,
        "The years 1700, 1800 and 1900 were common years in every country,",
        "where the fee was 1,000 marks until it was raised to 4400 in 1772.",
    ]
    assert spell(print_lines(lines)).words() == " ".join(lines).split()


def test_a_word_is_never_joined_to_the_blank_row_of_a_bar(letter):
    strip, text = letter.strips[0], list(letter.transcript.text)
    pixels, row = strip.strip.pixels.copy(), text.index("harbour")
    stop = strip.words.stop.copy()
    stop[row] = strip.words.start[row + 1] - 1
    pixels[strip.words.start[row] : stop[row]] = 0
    spelling = spell_columns(pixels, ColumnRuns(strip.words.start, stop), SHIPPED)
    assert list(spelling.text)[row - 1 : row + 2] == ["The", "", "board"]


def test_an_opening_quote_that_is_set_apart_leaves_the_text_to_its_word(spell, print_lines, letter_lines):
    spelled = spell(print_lines([*letter_lines, "They called it \u201ccommon sense\u201d in those days."]))
    strip, row = spelled.strips[0], list(spelled.transcript.text).index('"common')
    start, stop = int(strip.words.start[row]), int(strip.words.stop[row])
    parts = ColumnRuns(np.array([start, start + 11]), np.array([start + 10, stop]))
    assert list(spell_columns(strip.strip.pixels, parts, SHIPPED).text) == ["", '"common']


def test_illegible_print_is_not_called_another_script(letter):
    spelling = spell_leaf(letter.strips[0])
    transcript = transcribe(letter.layout, [replace(spelling, sureness=spelling.sureness / 10)])
    assert not any(transcript.text)
    assert transcript.warnings[0].startswith("The words on page 1 cannot be spelled: the scan is too coarse")


@pytest.mark.parametrize("title", ["THE COMMON HUMAN MIND", "BOYHOOD AT HOME", "THE ECONOMY OF THE COMPACT"])
def test_small_capitals_are_not_taken_for_cyrillic(spell, print_lines, letter_lines, title):
    page, capitals = print_lines(letter_lines), print_lines([title])[160:220, 100:1000]
    small = cv2.resize(capitals, None, fx=0.8, fy=0.7, interpolation=cv2.INTER_AREA)
    page[100:142, 600:1320] = np.where(small > 170, 255, 0)
    spelled = spell(page)
    assert spelled.words()[: len(title.split())] == title.split()
    assert spell_rows(spelled.strips[0], np.arange(len(title.split()))) == title.split()


def test_a_line_that_is_upside_down_gives_no_words(spell, print_lines, letter_lines):
    page = print_lines([*letter_lines * 3, "Nobody could make anything of these words upon the stamp."])
    page[965:1025, :1500] = page[965:1025, :1500][::-1, ::-1].copy()
    assert [word for word in spell(page).words() if word != GAP] == " ".join(letter_lines * 3).split()


def test_the_least_sure_words_of_a_long_clean_document_are_doubtful(letter):
    def doubtful(copies):
        spelling, words = spell_leaf(letter.strips[0]), letter.layout.words
        sureness, row = np.ones(len(words), np.float32), list(spelling.text).index("Okonkwo.")
        leaves = [replace(spelling, sureness=sureness.copy(), candidates={}) for _ in range(copies)]
        leaves[0].sureness[row] = 0.9
        links = WordLinks.of(words.take(np.tile(np.arange(len(words)), copies)))
        text, confidence, _ = spell_words(links, leaves)
        return [word for word, sure in zip(text, confidence, strict=True) if sure < DOUBTFUL]

    assert doubtful(1) == []
    assert doubtful(3) == ["Okonkwo."]


def test_pale_dot_matrix_print_is_read(tmp_path, letter_lines):
    (text := tmp_path / "letter.txt").write_text(printed := " ".join(letter_lines * 3))
    pixels = np.array(Image.open(print_in_dots(text, "9-pin", "pale", tmp_path / "page.tif")).convert("L"))
    strip = segment_leaves(cut_leaves(Raster(0, PageSize(612, 792), pixels, True)))[1][0]
    read, true = Counter(words_of(" ".join(spell_leaf(strip).text))), Counter(words_of(printed))
    assert (read & true).total() > 0.85 * true.total()
