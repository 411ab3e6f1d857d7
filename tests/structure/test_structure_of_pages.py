from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.arrays import Runs
from docsum_gui.core.document import Bounds, Role
from docsum_gui.core.layout import Box, Graphic, PageSize
from docsum_gui.core.words import Words
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.structure.build import build_document
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.roles.zones import Zone, main_zone
from docsum_gui.structure.titles.front import abstract_lines
from tests.structure.reading import printed, text_of
from workshop.typeset import (
    COURIER,
    Article,
    Design,
    Figure,
    Formula,
    Heading,
    Paragraph,
    PullQuote,
    SideBox,
    invent_article,
)
from workshop.typeset import Role as Part

PLAIN = Design()
ARTICLE = invent_article(seed=3)
SECTIONS = [(1, part.text) for part in ARTICLE.body if isinstance(part, Heading)]
DESIGNS = {
    "one column": Design(columns=1),
    "two columns": PLAIN,
    "three columns": Design(columns=3, gutter=13),
    "ragged, with spaced paragraphs": Design(body=PLAIN.body.but(align="left", indent=0, before=0.8)),
    "typewritten": Design(columns=1, body=PLAIN.body.but(align="left", leading=2, indent=3)).set_in(COURIER),
    "every line numbered": Design(columns=1, line_numbers=1),
    "every fifth line numbered": Design(columns=1, line_numbers=5),
    "drop cap": Design(drop_cap=3),
    "captions and references in the body's font": Design(caption=PLAIN.back, reference=PLAIN.back.but(indent=-1.5)),
}


def with_parts(*parts, at=3):
    return replace(ARTICLE, body=(*ARTICLE.body[:at], *parts, *ARTICLE.body[at:]))


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_body_is_found_whole_and_in_order(read, design):
    found = read(ARTICLE, design)
    assert found.sentences == found.wanted
    assert found.headings == SECTIONS
    assert text_of(found.document, found.document.title) == ARTICLE.title
    assert found.document.warnings == ()


def test_a_scan_gives_the_same_structure(printed, scanned_pdf):
    with Pool(1) as pool:
        document, truth = start(pool, Request(Source((scanned_pdf,)), cache=False)).result().document, printed.truth
    lengths = [len(sentence.words) for sentence in document.sentences]
    assert len(lengths) == len(truth.sentences)
    assert np.abs(np.subtract(lengths, list(map(len, truth.sentences)))).max() <= 2
    assert (len(document.title), len(document.abstract)) == (len(truth.title), len(truth.abstract))
    assert len(document.headings) == len(truth.headings)
    assert document.warnings == ()


def test_sentences_know_their_paragraph_and_heading(read):
    wanted, heading, paragraph = [], -1, -1
    for part in ARTICLE.body:
        heading += isinstance(part, Heading)
        if isinstance(part, Paragraph):
            paragraph += 1
            wanted += [(paragraph, heading)] * len(part.sentences)
    assert [(sentence.paragraph, sentence.heading) for sentence in read(ARTICLE).document.sentences] == wanted


def test_an_abstract_whose_block_is_cut_in_mid_sentence_is_read_to_its_end(read):
    found = read(ARTICLE)
    segments = segment(found.layout)
    lines = np.arange(len(segments.lines))
    inside = np.isin(segments.lines.first, np.concatenate([sentence.words for sentence in found.document.abstract]))
    cut = next(line for line in lines[inside][::-1] if found.layout.words.text[segments.lines.first[line]].islower())
    segments = replace(segments, blocks=Runs(segments.blocks.opens | (lines == cut)))
    likelihood = (inside & (lines < cut)).astype(float)
    assert abstract_lines(segments, likelihood, np.ones(len(lines), bool)).tolist() == lines[inside].tolist()


@pytest.mark.parametrize("label", [PLAIN.abstract_label, PLAIN.abstract.but(bold=True, run_in=":"), None])
def test_the_abstract_is_apart_from_its_label_and_the_keywords(read, label):
    document = read(replace(ARTICLE, keywords="**Keywords:** rivers, banks, surveys"), abstract_label=label).document
    assert tuple(text_of(document, sentence.words) for sentence in document.abstract) == ARTICLE.abstract[0].sentences


def test_only_real_stops_end_a_sentence(read):
    hard = (
        "As Moss et al. (1990) show in Fig. 2, the mean was 3.5 m, i.e. well above the mark.",
        "Why did the count by J. R. Reed fall so sharply?",
        "The warden called it “a very bad year for the *whole* **river**.”",
        "The same was seen on the coast.^{12,13}",
        "Nothing else was changed in that season.",
    )
    found = read(with_parts(Paragraph(hard)))
    assert found.sentences == [text.replace("coast.12,13", "coast.¹²,¹³") for text in found.wanted]


def test_matter_beside_the_body_stays_out_of_it(read):
    thanks = Paragraph(("We thank the wardens of the estate for their help with the survey.",), Part.ACKNOWLEDGEMENT)
    article = with_parts(
        Paragraph(("The rate at each of the sites is given by",)),
        Formula("*r* = *a* + *b* log *n*", "(1)"),
        Paragraph(
            ("where the terms have their usual meaning.",), resumes="sentence", footnote="^{1}See the old survey."
        ),
        SideBox("Box 1", ("The boxed text explains how the nets were set, and it is no part of the argument.",)),
        PullQuote("“The nets were empty.”"),
    )
    found = read(replace(article, back=(Heading("Acknowledgements", role=Part.BACK_HEADING), thanks, *article.back)))
    assert found.sentences == found.wanted
    assert found.headings == SECTIONS


def test_the_number_of_an_item_is_no_sentence(read):
    items = [Paragraph((text,), label=f"{n}.") for n, text in enumerate(ARTICLE.sentences[:3], 1)]
    found = read(with_parts(*items))
    assert [text.lstrip("123. ") for text in found.sentences] == found.wanted


def test_a_river_of_wide_spaces_through_two_lines_is_no_gutter(read):
    found = read(with_parts(Paragraph(tuple(ARTICLE.sentences[:12])), at=1), columns=1)
    words = found.layout.words
    line = words.line[found.document.sentences[0].words[0]] + 2
    right = (words.box[:, 0] > 300) & np.isin(words.line, (line, line + 1))
    box, lines = words.box.copy(), 2 * words.line + right
    for own in (line, line + 1):
        box[np.flatnonzero(lines == 2 * own)[-1], 2] = 290
        box[np.flatnonzero(lines == 2 * own + 1)[0], 0] = 304
    document = build_document(replace(found.layout, words=replace(words, box=box, line=lines)))
    assert [s.words.tolist() for s in document.sentences] == [s.words.tolist() for s in found.document.sentences]


def test_a_formulas_number_does_not_join_the_next_column(read):
    prose = [part for part in ARTICLE.body if isinstance(part, Paragraph)]
    body = [part for n, text in enumerate(prose[:-1]) for part in (text, Formula("*y* = *a* + *b*", f"({n + 1})"))]
    found = read(replace(ARTICLE, body=(Heading("Introduction"), *body, prose[-1])), gutter=13)
    assert found.sentences == found.wanted


@pytest.mark.parametrize("numbers", [("", "", "", ""), ("1 ", "1.1 ", "1.2 ", "2 ")], ids=["styled", "numbered"])
@pytest.mark.parametrize("run_in", [None, "."], ids=["displayed", "run in"])
def test_headings_make_a_tree(read, numbers, run_in):
    names, levels = ("The Valley", "Soils of the upper slopes", "Water in the lower fields", "The Coast"), (1, 2, 2, 1)
    headings = [Heading(number + name, level) for number, name, level in zip(numbers, names, levels, strict=True)]
    prose = [part for part in ARTICLE.body if isinstance(part, Paragraph)]
    body = [part for n, heading in enumerate(headings) for part in (heading, *prose[3 * n : 3 * n + 3])]
    first, second, third = PLAIN.headings
    found = read(replace(ARTICLE, body=tuple(body)), headings=(first, second.but(run_in=run_in), third))
    assert [(level, text.rstrip(".")) for level, text in found.headings] == [(h.level, h.text) for h in headings]
    assert found.sentences == found.wanted


def test_an_excerpt_with_no_front_or_back_matter_is_all_body(read):
    prose = tuple(part for part in ARTICLE.body if isinstance(part, Paragraph))
    found = read(Article("", prose), columns=1, head=("", "A History of the Valley", "{page}"), foot=("", "", ""))
    assert found.sentences == found.wanted
    assert found.document.abstract == ()


def test_an_article_with_long_references_in_small_print_is_no_volume(read):
    article = replace(invent_article(seed=4, paragraphs=50), back=ARTICLE.back[:1] + ARTICLE.back[1:] * 70)
    found = read(article, paper=PageSize(396, 500), columns=1, reference=PLAIN.reference.but(before=1))
    assert len(found.layout.leaves) > 24
    assert len(found.document.parts) == 1
    assert found.sentences == found.wanted


def test_a_note_of_a_few_lines_has_its_sentences(read):
    note = ("The meeting is moved to the large room.", "Please bring the plans with you.")
    assert tuple(read(Article("", tuple(Paragraph((text,)) for text in note)), columns=1).sentences) == note


@pytest.mark.parametrize("seen", [True, False], ids=["drawn", "under an OCR layer"])
def test_a_figure_is_found_with_its_caption(read, seen):
    found = read(ARTICLE)
    document = found.document if seen else build_document(replace(found.layout, graphics=()))
    (figure,), (true,) = document.figures, found.truth.figures
    caption = next(part.caption for part in ARTICLE.body if isinstance(part, Figure))
    assert text_of(document, figure.caption).endswith(caption)
    assert figure.leaf == true.page
    assert figure.box == pytest.approx(true.box, abs=25)
    assert sum(block.role is Role.CAPTION for block in document.blocks) == 2


def with_pictures(*items):
    """A page of prose with captions, given as (text, x, y), and pictures, given as boxes. Its figures as both."""
    captions = [(*item, 8) for item in items if len(item) == 3]
    layout = printed([(60, 8, 1), *captions, (520, 6, 2)], [(60, 40, 3)])
    document = build_document(replace(layout, graphics=tuple(Graphic(0, Box(*box)) for box in items if len(box) == 4)))
    return {text_of(document, figure.caption)[:8]: figure.box for figure in document.figures}


UPPER, LOWER = (170, 180, 370, 300), (170, 345, 370, 465)


@pytest.mark.parametrize(
    ("x", "ys"), [(170, (315, 480)), (170, (172, 337)), (54, (188, 353)), (54, (298, 463))], ids=str
)
def test_each_figure_has_its_own_caption_below_above_or_beside_it(x, ys):
    found = with_pictures(
        ("Figure 1. The north site.", x, ys[0]), ("Figure 2. The south site.", x, ys[1]), UPPER, LOWER
    )
    assert found == {"Figure 1": pytest.approx(UPPER, abs=30), "Figure 2": pytest.approx(LOWER, abs=30)}


def test_a_caption_with_no_picture_near_it_gives_no_figure():
    assert with_pictures(("Figure 1. The north site.", 54, 180), (250, 400, 370, 480)) == {}


@pytest.mark.parametrize("route", ["text", "image"])
@pytest.mark.parametrize(
    "notice",
    [
        ("© 1998 Harbour Press Ltd.", "All rights reserved."),
        ("Copyright 2004 The Authors.", "This is an open access article under the terms of a free licence."),
    ],
)
def test_an_abstract_holds_no_copyright_notice(read, notice, route):
    own = ARTICLE.abstract[0]
    layout = read(replace(ARTICLE, abstract=(replace(own, sentences=(*own.sentences, *notice)),))).layout
    seen = replace(layout, route="image", words=replace(layout.words, text=None)) if route == "image" else layout
    rows = np.concatenate([sentence.words for sentence in build_document(seen).abstract])
    assert text_of(build_document(layout), rows) == " ".join(own.sentences)


def test_text_with_no_label_on_a_later_page_is_no_abstract():
    title = [("A Study of the Harbour", None, 200, 20), ("Ada Byron", None, 260, 12)]
    thanks = [("Acknowledgements", None, 80, 14), (110, 9, 1)]
    body = [("Introduction", 54, 70, 14), (95, 20, 2), ("Methods", 54, 360, 14), (385, 16, 3)]
    assert build_document(printed(title, thanks, body)).abstract == ()


def test_a_frame_round_a_figure_and_its_caption_gives_the_picture_alone(read):
    found = read(ARTICLE, figure_frame="box")
    (figure,), words = found.document.figures, found.layout.words
    frame = Box(*np.add(figure.box, (-4, -4, 4, 0))[:3], words.box[figure.caption, 3].max() + 4)
    (framed,) = build_document(replace(found.layout, graphics=(Graphic(figure.leaf, frame),))).figures
    assert framed.box.y1 == pytest.approx(words.box[figure.caption, 1].min(), abs=3)


def test_the_body_resumes_after_the_references_of_a_chapter(read):
    second = invent_article(seed=5, paragraphs=30, displays=False)
    found = read(replace(ARTICLE, body=(*ARTICLE.body, *ARTICLE.back, *ARTICLE.back[1:] * 8, *second.body)))
    assert found.sentences[-len(second.sentences) :] == [text.replace("-", "") for text in second.sentences]


@pytest.mark.parametrize(("lines", "resumes"), [(5, False), (50, True)])
def test_only_much_prose_brings_the_body_back_after_the_back_matter(read, lines, resumes):
    segments = segment(read(invent_article(seed=3, paragraphs=50)).layout)
    zone = np.full(len(segments.lines), Zone.BACK)
    zone[:60] = zone[150 : 150 + lines] = Zone.MAIN
    main = main_zone(segments, np.eye(len(Zone))[zone], Bounds())
    assert (main[30], main[100], main[150 + lines // 2], main[-1]) == (True, False, resumes, False)


def test_a_pull_quote_across_the_gutter_cuts_no_column(read):
    found = read(invent_article(seed=3, displays=False))
    words = found.layout.words
    quote = words.take(found.document.title[:4])
    shift = np.array([306 - quote.box[:, ::2].mean(), 465 - quote.baseline[0]], np.float32)
    quote = replace(
        quote, box=quote.box + np.tile(shift, 2), baseline=quote.baseline + shift[1], line=quote.line * 0 - 1
    )
    down = 60 * ((words.leaf == 0) & (words.baseline > 435))
    spread = replace(words, box=words.box + down[:, None] * [0, 1, 0, 1], baseline=words.baseline + down)
    document = build_document(replace(found.layout, words=Words.join([quote, spread])))
    assert [text_of(document, sentence.words).replace("-", "") for sentence in document.sentences] == found.wanted


def test_symbols_in_a_headings_font_are_no_heading(read):
    assert read(with_parts(Heading("* * *"))).headings == read(with_parts(Heading("2 + 2 = 4"))).headings == SECTIONS


def test_the_reader_may_narrow_the_body(read):
    found = read(ARTICLE)
    sentences = found.document.sentences
    document = build_document(found.layout, Bounds(int(sentences[6].words[0]), int(sentences[30].words[-1])))
    assert [s.words.tolist() for s in document.sentences] == [s.words.tolist() for s in sentences[6:31]]
    assert document.sentences[0].paragraph == 0


def test_the_reader_may_widen_the_body(read):
    thanks = Paragraph(("We thank the wardens of the estate for their help with the nets.",), Part.ACKNOWLEDGEMENT)
    article = replace(ARTICLE, back=(Heading("Acknowledgements", role=Part.BACK_HEADING), thanks, *ARTICLE.back))
    found = read(article)
    document = build_document(found.layout, Bounds(int(found.document.abstract[0].words[0]), found.row_of("nets.")))
    assert text_of(document, document.sentences[0].words) == ARTICLE.abstract[0].sentences[0]
    assert text_of(document, document.sentences[-1].words) == thanks.sentences[0]
    assert document.abstract == ()


def test_a_word_broken_across_columns_is_one_term(read):
    found = read(ARTICLE)
    words, rows = found.layout.words, np.concatenate([sentence.words for sentence in found.document.sentences])
    tails = rows[words.continues[rows]]
    term = words.term.copy()
    term[tails] = 0
    unjoined = replace(words, term=term, continues=np.zeros(len(words), bool))
    mended = build_document(replace(found.layout, words=unjoined)).words
    assert len(tails) > 3
    assert mended.continues[tails].all()
    assert (mended.term[tails] == mended.term[tails - 1]).all()
