"""Every other test, and every fitted model, trusts this truth."""

import gzip
import json
import unicodedata
from itertools import pairwise

import numpy as np
import pymupdf
import pytest

from workshop.typeset import (
    Article,
    Design,
    Paragraph,
    Role,
    Scanner,
    faces,
    furnish,
    invent_article,
    random_article,
    read_article,
    scan,
    typeset,
)
from workshop.typeset.article import split_sentences
from workshop.typeset.dice import GENRES


def ink_boxes(scanned, page, margin):
    """Each word's box in pixels, grown by a margin."""
    scale = np.tile(scanned.scanner.dpi, 2) / 72
    boxes = np.array([word.box for word in scanned.truth.words if word.page == page]) * scale
    return (boxes + margin * np.array([-1, -1, 1, 1])).round().astype(int)


def test_the_truth_gives_back_the_article_in_reading_order(printed):
    truth = printed.truth
    assert [truth.text_of(words) for words in truth.sentences] == printed.article.sentences
    assert [truth.text_of(words) for words in truth.abstract] == list(printed.article.abstract[0].sentences)
    assert truth.text_of(truth.title) == printed.article.title
    assert truth.text_of(truth.headings[1]) == "Methods"
    assert len(truth.paragraphs) == 16
    assert any(word.continues for word in truth.words)


def test_the_text_layer_holds_the_truths_words_on_their_baselines(printed):
    with pymupdf.open(stream=printed.pdf) as document:
        found = [(page.number, *word[:5]) for page in document for word in page.get_text("words")]
    assert len(found) == len(printed.truth.words)
    for (page, x0, y0, x1, y1, text), word in zip(found, printed.truth.words, strict=True):
        assert (page, unicodedata.normalize("NFKC", text)) == (word.page, word.text)
        assert (x0, x1) == pytest.approx((word.box.x0, word.box.x1), abs=1.5)
        assert y0 < word.baseline < y1


def test_boxes_follow_the_ink_through_a_skewed_scan_with_oblong_pixels():
    printed = typeset(invent_article(paragraphs=5, displays=False))
    scanned = scan(printed, Scanner(dpi=(200, 100), skew=5, threshold=190), seed=4)
    ink = scanned.images[0] == 0
    for x0, y0, x1, y1 in ink_boxes(scanned, 0, margin=0):
        columns = np.flatnonzero(ink[y0:y1, x0:x1].any(axis=0))
        assert columns[0] <= 4 and columns[-1] >= x1 - x0 - 5
    for x0, y0, x1, y1 in ink_boxes(scanned, 0, margin=2):
        ink[y0:y1, x0:x1] = False
    assert not ink.any()
    first, last = (scanned.truth.words[scanned.truth.title[place]] for place in (0, -1))
    assert abs(first.baseline - last.baseline) > 10


@pytest.mark.parametrize("genre", GENRES)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_designs_keep_the_order_and_overprint_nothing(genre, seed):
    truth = random_article(None, seed, pages=2, genre=genre).truth
    assert 1 <= len(truth.pages) <= 2
    assert all(one[-1] < other[0] for one, other in pairwise(truth.sentences))
    for page, size in enumerate(truth.pages):
        words = [word for word in truth.words if word.page == page]
        x0, y0, x1, y1 = np.array([(w.box.x0, w.baseline - w.x_height, w.box.x1, w.baseline) for w in words]).T
        assert min(x0) > 0 and min(y0) > 0 and max(x1) < size.width and max(y1) < size.height
        overlaps = (x0[:, None] < x1 - 1) & (x1[:, None] > x0 + 1) & (y0[:, None] < y1) & (y1[:, None] > y0)
        assert not np.triu(overlaps, 1).any()


def test_a_seed_gives_the_same_document_and_another_seed_another():
    assert random_article(None, 3, pages=1).pdf == random_article(None, 3, pages=1).pdf
    assert random_article(None, 3, pages=1).truth != random_article(None, 4, pages=1).truth


def test_a_blanked_abstract_leaves_its_place_empty(printed):
    blanked = typeset(printed.article, Design(blank_abstract=True)).truth
    assert not blanked.having(Role.ABSTRACT, Role.ABSTRACT_LABEL)
    assert blanked.words[blanked.sentences[0][0]].box == printed.truth.words[printed.truth.sentences[0][0]].box


def test_markdown_gives_levels_emphasis_and_raised_citations(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("# Yeast\n\n## One\n\n### Two\n\nIt is *quite small*.^{12}\n\n## References\n\nA book.\n", "utf-8")
    truth = typeset(read_article(path)).truth
    assert [truth.words[words[0]].level for words in truth.headings] == [1, 2]
    body = [truth.words[index] for index in truth.sentences[0]]
    assert [(w.text, w.italic, w.raised) for w in body[1:]] == [
        ("is", False, ""),
        ("quite", True, ""),
        ("small.12", True, "12"),
    ]
    assert truth.text_of(truth.having(Role.REFERENCE)) == "A book."


def test_abbreviations_and_initials_end_no_sentence():
    sentences = ("See Fig. A of J. Smith et al. (2001).", "Was it 3.5 mg?", "It was vitamin C.", "The end.")
    assert split_sentences(" ".join(sentences)) == sentences


def test_the_saved_truth_is_in_fractions_and_marks_fragments_unsure(tmp_path):
    article = Article("Title", (Paragraph(("A whole one.", "And one that is cut")),))
    path = typeset(article).truth.save(tmp_path / "a.pdf", summary={0})
    saved = json.loads(gzip.decompress(path.read_bytes()))
    assert path.name == "a.truth.json.gz"
    flags = [(sentence["sure"], sentence["opens_paragraph"], sentence["summary"]) for sentence in saved["sentences"]]
    assert flags == [(True, True, True), (False, False, False)]
    page, x0, _, x1, _, text = saved["words"][saved["title"][0]]
    assert (page, text, (x0 + x1) / 2) == (0, "Title", pytest.approx(0.5, abs=0.002))


def test_a_font_file_gives_the_x_height_and_box_of_its_glyphs(tmp_path, monkeypatch):
    (path := tmp_path / "Roman.otf").write_bytes(pymupdf.Font("tiro").buffer)
    monkeypatch.setattr(faces, "_installed", lambda: {path.name: path})
    truth = typeset(Article("", (Paragraph(("xxx",)),)), Design().set_in(faces.Family("serif", *[path.name] * 4))).truth
    word = truth.words[truth.sentences[0][0]]
    assert (word.x_height, word.baseline - word.box.y0) == pytest.approx((4.5, 4.5), abs=0.01)  # Times at 10 points


def test_a_sentence_that_lost_its_formula_is_one_sentence_round_a_new_one():
    body = (Paragraph(("The area is",)), Paragraph(("where r is the radius.", "It is small.")))
    truth = typeset(furnish(Article("Circles", body), genre="book")).truth
    first, second = truth.sentences
    assert (truth.text_of(first), truth.text_of(second)) == ("The area is where r is the radius.", "It is small.")
    assert first[2] < truth.having(Role.FORMULA)[0] < first[3]
