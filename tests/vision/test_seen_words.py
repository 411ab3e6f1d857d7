"""What vision says of the words on an ordinary scan."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Ending, Opening
from docsum_gui.pages.text.word_forms import word_form
from workshop.typeset import COURIER, HELVETICA, Article, Design, Paragraph, Role, invent_article, scan, typeset


def agreement(found, wanted):
    return np.mean(np.asarray(found) == np.asarray(wanted))


def test_boxes_lie_on_the_ink(seen, scanned):
    words, rows = seen.pair(scanned.truth)
    error = np.abs(seen.layout.page_boxes(rows) - [word.box for word in words]).max(axis=1)
    assert np.mean(error < 1) > 0.97


@pytest.mark.parametrize(
    ("design", "scanner"),
    [
        (Design(), "photocopy"),
        (Design(columns=3, gutter=12), "grey"),
        (Design(columns=1).set_in(COURIER), "office"),
        (Design(column_rule=True).set_in(HELVETICA), "fax"),
    ],
    ids=["two columns", "three columns", "typewritten", "ruled sans"],
)
def test_words_lines_and_sentence_marks(see, design, scanner):
    scanned = scan(typeset(invent_article(), design), scanner, pages=[0])
    seen = see(*scanned.images, dpi=scanned.scanner.dpi)
    words, rows = seen.pair(scanned.truth)
    found, spellings = seen.layout.words.take(rows), [word_form(word.text) for word in words]

    assert seen.share_found(scanned.truth) > 0.98
    lines = {(word.line, line) for word, line, row in zip(words, found.line, rows, strict=True) if row >= 0}
    assert len({ours for _, ours in lines}) == len(lines), "a line crosses a gutter"
    assert len({true for true, _ in lines}) > 0.98 * len(lines), "lines are split"
    assert agreement(found.ending.argmax(axis=1), [spelling.ending for spelling in spellings]) > 0.98
    assert agreement(found.opening.argmax(axis=1), [spelling.opening for spelling in spellings]) > 0.96
    assert {Ending.PERIOD, Ending.COMMA} <= {spelling.ending for spelling in spellings}
    assert Opening.CAPITAL in {spelling.opening for spelling in spellings}


def test_size_and_weight_tell_the_title_and_headings_from_the_body(seen, scanned):
    for role in (Role.BODY, Role.TITLE, Role.HEADING):
        words, rows = seen.pair(scanned.truth, roles=(role,))
        found = seen.layout.words.take(rows)
        assert np.median(found.size / [word.x_height for word in words]) == pytest.approx(1.03, abs=0.07)
        assert agreement(found.bold > 0.5, [word.bold for word in words]) > 0.85


def test_classes_hold_across_pages_of_different_darkness_and_through_punctuation(see, printed):
    pale, dark = scan(printed, "office", pages=[0]), scan(printed, "photocopy", pages=[0])
    seen = see(*pale.images, *dark.images)
    tokens = []
    for page, scanned in enumerate((pale, dark)):
        words = [word for word in scanned.truth.words if word.role == Role.BODY and not word.italic]
        rows = seen.rows_at([((w.box.x0 + w.box.x1) / 2, (w.box.y0 + w.box.y1) / 2) for w in words], page)
        for word, term in zip(words, seen.layout.words.term[rows], strict=True):
            if word_form(word.text).core.isalpha() and not word.continues and not word.text.endswith("-"):
                tokens.append((term, word_form(word.text).core))
    both, terms, spellings = Counter(tokens), Counter(t for t, _ in tokens), Counter(s for _, s in tokens)
    assert np.mean([both[token] / terms[token[0]] for token in tokens]) > 0.98
    assert np.mean([both[token] / spellings[token[1]] for token in tokens]) > 0.9


def test_a_word_broken_at_the_end_of_a_line_joins_the_class_of_the_whole_word(see):
    scanned = scan(typeset(invent_article(), Design(columns=3)), "office")
    seen = see(*scanned.images)
    words, rows = seen.pair(scanned.truth)
    found = seen.layout.words
    whole = {word_form(word.text).core: found.term[row] for word, row in zip(words, rows, strict=True)}
    broken = [
        (word_form(head.text[:-1] + tail.text).core, first, second)
        for (head, first), (tail, second) in pairwise(zip(words, rows, strict=True))
        if tail.continues and tail.box.y0 > head.box.y0
    ]
    assert len(broken) >= 5
    assert (
        np.mean([found.continues[second] and found.term[first] == found.term[second] for _, first, second in broken])
        > 0.9
    )
    assert np.mean([found.term[first] == whole[text] for text, first, _ in broken if text in whole]) > 0.6


def test_cues_are_spotted(seen, scanned):
    words, rows = seen.pair(scanned.truth, roles=tuple(Role))
    wanted, found = np.array([word_form(word.text).cue for word in words]), seen.layout.words.cue[rows]
    assert agreement(found, wanted) > 0.96
    for cue in (Cue.ABSTRACT, Cue.INTRODUCTION):
        assert set(found[wanted == cue]) == {cue}


def test_a_figure_leaves_graphics_where_it_stands(seen, scanned):
    page, box = scanned.truth.figures[0]
    leaves = seen.layout.leaves
    quads = [leaves[g.leaf].quads(np.array([g.box]))[0] for g in seen.layout.graphics if leaves[g.leaf].page == page]
    inside = [quad for quad in quads if (quad > np.array(box[:2]) - 5).all() and (quad < np.array(box[2:]) + 5).all()]
    assert max(np.ptp(quad[:, 0]) for quad in inside) > 0.6 * (box.x1 - box.x0)


def test_a_line_of_capitals_has_the_size_of_its_font(see):
    scanned = scan(typeset(invent_article(), Design(title=Design().title.but(case="capitals"))), "office", pages=[0])
    seen = see(*scanned.images)
    words, rows = seen.pair(scanned.truth, roles=(Role.TITLE,))
    assert np.median(seen.layout.words.size[rows]) == pytest.approx(words[0].x_height, rel=0.12)


def test_an_abbreviation_needs_its_period(see):
    sentences = ("There is no reason to doubt what Smith reports in no. 12 of the series.",) * 8
    scanned = scan(typeset(Article("A Note", (Paragraph(sentences),) * 3)), "office")
    seen = see(*scanned.images)
    words, rows = seen.pair(scanned.truth)
    cues = {(word.text, Cue(seen.layout.words.cue[row])) for word, row in zip(words, rows, strict=True)}
    assert {cue for cue in cues if cue[0] in ("no", "no.")} == {("no", Cue.NONE), ("no.", Cue.ABBREVIATION)}
