import re
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.cues import Cue
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, NO_TERM, Ending, Opening
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.structure.build import build_document
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.layout.display_words import display_words
from tests.structure.reading import printed
from workshop.typeset import Formula, Paragraph, invent_article

ARTICLE = invent_article(seed=3)
LEGAL = (
    "The rule was laid down in Marsh v. Reed Fishing Co., 412 U. S. 17, 25 (1973), and it has stood since.",
    "The agency said as much in 77 Fed. Reg. 7297 and again in 12 Cong. Rec. 441 when it was asked.",
    "The claim arises under 33 U. S. C. § 1362 and under no other law.",
    "It is so ordered.",
)


def with_parts(*parts):
    return replace(ARTICLE, body=(*ARTICLE.body[:3], *parts, *ARTICLE.body[3:]))


def quoted(document, text=None):
    transcript = Transcript.of_layer(text or document.words.text)
    return [quote(document, sentence.words, transcript) for sentence in document.sentences]


def barred(layout, rows):
    """The layout with a bar in place of those rows on each of their lines."""
    words, text = layout.words, list(layout.words.text)
    heads = rows[np.diff(words.line[rows], prepend=-1) != 0]
    tails = rows[np.diff(words.line[rows], append=-1) != 0]
    words = words.take(np.arange(len(words)))
    words.box[heads, 2] = words.core[heads, 1] = words.box[tails, 2]
    words.covered[heads], words.term[heads], words.cue[heads], words.continues[heads] = True, NO_TERM, 0, False
    words.opening[heads], words.ending[heads] = np.eye(len(Opening))[Opening.BRACKET], np.eye(len(Ending))[Ending.NONE]
    for head in heads:
        text[head] = GAP
    kept = np.setdiff1d(np.arange(len(words)), np.setdiff1d(rows, heads))
    return replace(layout, words=replace(words, text=tuple(text)).take(kept))


@pytest.fixture(scope="module")
def plain(read):
    return read(ARTICLE)


@pytest.mark.parametrize("hidden", ["inside", "opening", "closing"])
def test_a_bar_stays_in_its_sentence_and_changes_no_other(plain, hidden):
    sentences, words, wanted = plain.document.sentences, plain.layout.words, quoted(plain.document)
    index = next(
        index
        for index, sentence in enumerate(sentences[1:-1], 1)
        if len(set(words.line[sentence.words[2:-2]])) > 1
        and not words.continues[sentence.words].any()
        and wanted[index + 1].startswith("The ")
    )
    span = sentences[index].words
    before, after = {"inside": (2, -2), "opening": (0, -2), "closing": (2, len(span))}[hidden]
    spelled = wanted[index].split()
    wanted[index] = " ".join([*spelled[:before], GAP, *spelled[after:]])
    assert quoted(build_document(barred(plain.layout, span[before:after]))) == wanted


def test_a_bar_that_touches_its_neighbours_ends_no_sentence(plain):
    words = plain.layout.words
    span = next(s.words for s in plain.document.sentences if len(set(words.line[s.words[:7]])) == 1)
    layout = barred(plain.layout, span[3:4])
    before, bar, after = span[2:5]
    layout.words.box[bar, ::2] = layout.words.box[before, 2] + 0.5, layout.words.box[after, 0] - 0.5
    layout.words.ending[before], layout.words.opening[after] = np.eye(len(Ending))[1], np.eye(len(Opening))[1]
    layout.words.cue[after] = Cue.THE
    assert span.tolist() in [sentence.words.tolist() for sentence in build_document(layout).sentences]


def test_a_paragraph_that_is_all_bars_but_its_first_and_last_words_is_still_body(plain):
    rows = np.concatenate([sentence.words for sentence in plain.document.sentences if sentence.paragraph == 2])
    first, last = (plain.layout.words.text[row] for row in rows[[0, -1]])
    assert f"{first} {GAP} {last}" in quoted(build_document(barred(plain.layout, rows[1:-1])))


def test_a_displayed_formula_leaves_a_gap_and_a_new_column_none(read):
    opening, closing = "The rate at each of the sites is given by", "where the terms have their usual meaning."
    parts = Paragraph((opening,)), Formula("*r* = *a* + *b* log *n*", "(1)"), Paragraph((closing,), resumes="sentence")
    assert [text for text in quoted(read(with_parts(*parts)).document) if GAP in text] == [f"{opening} {GAP} {closing}"]


@pytest.mark.parametrize("route", ["text", "image"])
def test_citations_break_no_sentence(read, route):
    layout = read(with_parts(Paragraph(LEGAL))).layout
    text = layout.words.text
    if route == "image":
        layout = replace(layout, route="image", words=replace(layout.words, text=None))
    found = quoted(build_document(layout), text)
    assert tuple(found[found.index(LEGAL[0]) :][: len(LEGAL)]) == LEGAL


TITLED = (
    "His father, the Rev. Lewis Reid, was the minister of the parish.",
    "The letter was brought to St. Andrews by Capt. Marsh and Ms. Oakley at 4 p.m. Tuesday.",
    "It was signed by Lieut. J. R. Hale and by Gov. Winslow.",
    "The meeting ended at 4 p.m.",
    "The rest of the day was spent with Reid.",
    "However, no answer came.",
)


@pytest.mark.parametrize("route", ["text", "image"])
def test_no_sentence_ends_at_a_title_an_initial_or_a_unit(read, route):
    layout = read(with_parts(Paragraph(TITLED)), columns=1).layout
    text = layout.words.text
    if route == "image":
        spelled = {row: text[row] for row in display_words(layout.words, 5)[0].nonzero()[0].tolist()}
        layout = replace(layout, route="image", words=replace(layout.words, text=None), display_text=spelled)
    found = quoted(build_document(layout), text)
    assert tuple(found[found.index(TITLED[0]) :][: len(TITLED)]) == TITLED


@pytest.mark.parametrize(
    "middle",
    [
        "J. R. HALE, T. MARSH, A. B. OAKLEY, C. WINSLOW, P. Q. REED, L. M. NORTH, S. T. VANE AND",
        "*x*(1) = 2.5, *y*(2) = 3.75, *z*(3) < 0.25, *w*(4) > 10.5, *v*(5) = 7.25, *u*(6) = 1.5 +",
    ],
    ids=["initials and capitals", "formulas"],
)
def test_a_line_that_looks_like_no_prose_stays_in_its_sentence(read, middle):
    sentence = f"The survey of the harbour that was made in the spring is due to {middle} {middle} the others."
    found = quoted(read(with_parts(Paragraph((sentence,)))).document)
    assert sentence.replace("*", "") in found


def test_a_line_that_a_wide_space_parts_stays_whole_and_a_code_in_the_margin_stays_out():
    lines = [
        ("The committee met in the spring of that year, and it heard all of those", 54, 200, 10),
        ("who had seen the", 54, 212, 10),
        ("WRECK OF THE MARIGOLD, A. B.,", 180, 212, 10),
        ("b7C", 390, 212, 10),
        ("before it wrote to the owners of the vessel that they had to raise her.", 54, 224, 10),
    ]
    found = quoted(build_document(printed([(60, 10, 1), *lines, (250, 20, 2)])))
    assert " ".join(text for text, *_ in lines if text != "b7C") in found


def test_a_number_that_stands_apart_beside_a_sentence_is_not_taken_into_it():
    lines = [
        ("The committee met in the spring of that year, and it heard all of those", 90, 200, 10),
        ("who had seen the wreck of the vessel from the shore, or had gone out", 90, 212, 10),
        ("to her, before it wrote to the owners that they had to raise her.", 90, 224, 10),
    ]
    found = quoted(build_document(printed([(60, 10, 1), *lines, ("148/63", 44, 212, 10), (250, 20, 2)])))
    assert " ".join(text for text, *_ in lines) in found


def test_a_line_number_that_touches_one_column_does_not_join_it_to_the_other():
    left, right = "the left column goes on like this for a line", "and the right one has its own words here"
    lines = [(text, x, 100 + 12 * row, 10) for row in range(40) for text, x in ((left, 36), (right, 226))]
    numbers = [(str(row + 1), 210, 100 + 12 * row, 8) for row in range(9, 40, 5)]
    layout = printed([*lines, *numbers])
    row = layout.words.text.index("25")
    layout.words.box[row, 0] = layout.words.box[layout.words.text.index("line"), 2] - 1  # as a speck widens it
    segments = segment(layout)
    assert row not in segments.lines.rows
    assert (segments.lines.x1 - segments.lines.x0).max() < 200


def test_a_line_across_two_columns_does_not_join_those_under_it(read):
    plain = read(invent_article(seed=3, displays=False))
    segments = segment(plain.layout)
    assert not segments.parted[segments.in_body_font].any()
    words, top = plain.layout.words, np.flatnonzero(plain.layout.words.leaf == 1)
    head = top[words.baseline[top] == words.baseline[top].min()]
    down = np.unique(words.baseline[top])[1] - words.baseline[head[0]] - segments.font.pitch
    box, baseline = words.box.copy(), words.baseline.copy()
    box[head] += (306 - box[head, ::2].mean(), down) * 2
    baseline[head] += down
    moved = segment(replace(plain.layout, words=replace(words, box=box, baseline=baseline)))
    assert not moved.parted[moved.in_body_font].any()


@pytest.mark.parametrize("declared", [True, False], ids=["plain text", "printed"])
def test_a_text_with_no_punctuation_is_cut_into_short_pieces(read, tmp_path, declared):
    text = " ".join(re.sub(r"[^a-z ]", "", " ".join(ARTICLE.sentences).lower()).split())
    (tmp_path / "a.txt").write_text(text, "utf-8")
    printed = replace(ARTICLE, body=(Paragraph((text,)),))
    document = build_document(read_layout(tmp_path / "a.txt")) if declared else read(printed).document
    assert max(len(sentence.words) for sentence in document.sentences) <= 52
    assert " ".join(quoted(document)).replace("-", "").split()[-500:] == text.split()[-500:]


def test_citations_and_numbered_paragraphs_in_plain_text(tmp_path):
    (tmp_path / "a.md").write_text("# Marsh v. Reed\n\n12\\. " + " ".join(LEGAL), "utf-8")
    assert quoted(build_document(read_layout(tmp_path / "a.md"))) == list(LEGAL)


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "The plea was made voluntarily and . . . if such a plea is entered, it stands.",
            "The court agreed with that.",
        ],
        ["THE SOFTWARE IS PROVIDED AS IT IS AND WITH NO WARRANTY OF ANY KIND."],
    ],
    ids=["spaced ellipsis", "capitals"],
)
def test_plain_text_keeps_such_sentences_whole(tmp_path, sentences):
    (tmp_path / "a.md").write_text("# Marsh v. Reed\n\n" + " ".join(sentences), "utf-8")
    assert quoted(build_document(read_layout(tmp_path / "a.md"))) == sentences
