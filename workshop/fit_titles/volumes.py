"""Whole files for the network that finds where parts begin: sketched documents alone, as excerpts and in bundles."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from docsum_gui.core.layout import Layout, Leaf, PageSize
from docsum_gui.core.words import Floats, Words
from docsum_gui.pages.text.terms import spelled_columns
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.layout.display_words import display_words
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.layout.page_numbers import printed_numbers
from docsum_gui.structure.parts.page_signs import Opens, describe_leaves
from workshop.fit_titles import designs
from workshop.fit_titles.network import Described
from workshop.fit_titles.sketch import FOOT, Line, Sketch, Tag, misspelled, speck, split, worn
from workshop.fit_titles.wording import Wording
from workshop.typeset.dice import Dice

Truth = Floats  # 1 or 0 for each of Opens, or NaN if a reader might decide either way
Page = tuple[PageSize, list[Line], Truth]
NOTHING, EITHER = np.zeros(len(Opens)), np.array([0, np.nan, np.nan])  # the second is no document at least
SIGNED = (designs.instrument, designs.pleading, designs.official, designs.memo)


def random_file(wording: Wording) -> Described:
    dice = wording.dice
    count = dice.pick(1, 1, 1, 1, 2, 2, 3, 4)
    if count > 1 and dice.chance(0.2):
        pages = _issue(wording, count)
    else:
        kinds = dice.pick(list(designs.DESIGNS), [*SIGNED, designs.letter]) if count > 1 else list(designs.DESIGNS)
        office = dice.getrandbits(32) if dice.chance(0.4) else None
        kinds = [designs.letter, designs.memo] if office and count > 1 and dice.chance(0.4) else kinds
        pages = [page for _ in range(count) for page in _document(wording, kinds, count > 1, office)]
        if office or dice.chance(0.5):  # all from one scanner
            pages = [(pages[0][0], lines, opens) for _, lines, opens in pages]
    if dice.chance(0.08):
        pages = pages[dice.randrange(len(pages)) :]
    pages = [page for page in pages[: dice.pick(10, 14, 14, 20, 40)] if page[1]]
    return described(_layout(pages, dice), [opens for _, _, opens in pages]) if len(pages) > 1 else random_file(wording)


def described(layout: Layout, truth: Sequence[Truth]) -> Described:
    """`truth` has an entry for each page of the layout."""
    leaves = Leaves(segment(layout))
    return describe_leaves(leaves, printed_numbers(leaves)), np.array(
        [truth[layout.leaves[n].page] for n in leaves.number]
    )


def opening(opens: Opens | None) -> Truth:
    return EITHER if opens is None else np.eye(len(Opens))[opens]


def _document(
    wording: Wording, kinds: list[Callable[[Wording], Sketch]], brief: bool, office: int | None
) -> list[Page]:
    """The papers of one `office` share their subject, their type and their margins."""
    dice = wording.dice
    if office is None:
        wording.change_topic()
    weights = [designs.DESIGNS[design] * (1 if brief or design not in designs.BOUND else 2.2) for design in kinds]
    design = dice.choices(kinds, weights)[0]
    if brief and design in (designs.excerpt, designs.chapter):
        return _document(wording, kinds, brief, office)
    wording.house_style = office
    s, wording.house_style = design(wording), None
    first = s.leaf + (design in designs.BOUND)
    if design is designs.chapter:
        _body(s, dice.randint(1, 9), dice.pick(0, 0.1, 0.3))
    elif design in designs.BOUND and dice.chance(0.15 if brief else 0.7):
        _chapters(s)
    elif design is not designs.letter:
        if design in designs.BOUND:  # its text may open under its title again
            s.page()
            s.opens[s.leaf] = None
            s.put(" ".join(line.text for line in s.lines if line.tag is Tag.TITLE)[:90], size=(1, 1.7), chance=0.6)
            if s.lines[-1].leaf == s.leaf and dice.chance(0.6):
                s.put("[By ]{people}", chance=0.7)
                s.put("Abstract", gap=(1, 2), chance=0.6)
                s.text(dice.randint(3, 9), headings=0)
            s.put("{section}", size=(1, 1.4), gap=(1, 3))
        _body(s, dice.randint(0, 3 if brief else 11), dice.pick(0, 0.1, 0.3))
        if design in SIGNED and dice.chance(0.85):
            if s.y > 0.75:
                s.page()
            designs.signatures(s)
        if dice.chance(0.45):
            _back_matter(s)
    number = dice.pick(1, 1, dice.randint(2, 400)) if design in (designs.article, designs.chapter) else 1
    _furnish(s, first if design in designs.BOUND else 0, number)
    pages = _pages(s, {designs.excerpt: NOTHING, designs.chapter: opening(Opens.CHAPTER)}.get(design))
    return _with_cover(pages, dice) if design in (designs.article, designs.typescript) and dice.chance(0.2) else pages


def _with_cover(pages: list[Page], dice: Dice) -> list[Page]:
    """A paper behind a leaf that says its title again."""
    (size, lines, opens), drop, scale = pages[0], dice.uniform(0.05, 0.2), dice.uniform(1, 1.4)
    tags = dice.pick([Tag.TITLE], [Tag.TITLE, Tag.AUTHOR])
    cover = [replace(line, y=line.y + drop, size=line.size * scale) for line in lines if line.tag in tags]
    return [(size, cover, opens), (size, lines, NOTHING), *pages[1:]]


def _issue(wording: Wording, count: int) -> list[Page]:
    """Articles in one design and one run of pages."""
    dice, pages = wording.dice, list[Page]()
    design, number = dice.getrandbits(32), dice.randint(1, 300)
    for _ in range(count):
        wording.change_topic()
        wording.house_style = design
        s, wording.house_style = designs.article(wording), None
        _body(s, dice.randint(1, 5), 0.25)
        _furnish(s, 0, number + len(pages), Dice(design))
        pages += _pages(s)
    return pages


def _pages(s: Sketch, first: Truth | None = None) -> list[Page]:
    width = 612 if s.aspect < 1.43 and s.size < 0.0095 else s.dice.uniform(330, 480)
    truth = {leaf: opening(opens) for leaf, opens in s.opens.items()}
    truth[0] = opening(Opens.DOCUMENT) if first is None else first
    return [
        (PageSize(width, width * s.aspect), [line for line in lines if line.y < 1], truth.get(leaf, NOTHING))
        for leaf, lines in groupby(sorted(s.lines, key=lambda line: line.leaf), lambda line: line.leaf)
    ]


def _chapters(s: Sketch) -> None:
    dice, style = s.dice, s.dice.getrandbits(32)
    headings, length = dice.pick(0, 0, 0.1, 0.3), dice.pick(1, 1, 3, 3, 5, 8)
    for n in range(1 - dice.chance(0.3), dice.randint(2, 6) + 1):
        if style % 16 == 0:  # a half title
            s.page(0.25, 0.4)
            s.put("{heading}", size=(1, 2))
        designs.chapter_opening(s, style, n)
        _body(s, dice.randint(length // 2, length + 1), headings, f"{max(n, 1)}.{{n}} " * (style % 2))
    if dice.chance(0.5):
        _back_matter(s)


def _body(s: Sketch, pages: int, headings: float, number: str = "") -> None:
    """The rest of this leaf and so many more, with sections that fall where they may, and pictures and tables.

    Given a `number`, they are those of a chapter, numbered within it.
    """
    dice, style = s.dice, s.dice.getrandbits(32)
    within, tallest = bool(number), dice.pick(1.45, 1.45, 2) if number else 1.45
    number = number or dice.pick("", "", "{n}. ", "{roman}. ", "{I}. ", "Article {roman}\n", "Section {n}. ")
    stop = FOOT
    for page in range(pages + 1):
        if page:
            s.page()
        if page and dice.chance(0.17):
            _plate(s)
        elif page and dice.chance(0.06):  # a program, a list of terms or a form
            for _ in range(dice.randint(3, 20)):
                s.plain(dice.pick("{ABC} ({I})", "{Word}", "{nn} {ABC} {I}={n}", "{form_field}"), gap=1, x=0.1)
        at_top = 3 if within else 2 if stop == FOOT else 0.5  # after a short page, a heading mostly opens a chapter
        stop = FOOT if dice.chance(0.9 - 0.15 * within if page < pages else 0.15) else dice.uniform(0.25, FOOT)
        while s.y < stop:
            if not s.in_paragraph and dice.chance(headings * (at_top if s.y < 0.15 else 1)):
                text, s.dice = s.wording.fill(number + dice.pick("{heading}", "{Word}", "{section}")), Dice(style)
                s.put(text, size=(1, tallest), gap=(0.6, 1.5), align=s.dice.pick("left", "left", "centre"))
                s.dice = dice
            if dice.chance(0.06):  # a list or a formula
                for _ in range(dice.randint(1, 6)):
                    s.plain(dice.pick("({n}) {phrase}", "{I} = {n}{I} + {ABC}", "{Word}: {code}"), x=0.15)
            s.text(99 if s.columns > 1 else dice.randint(3, 12), s.columns, headings=headings)
    s.in_paragraph = False
    if pages and dice.chance(0.3) and s.put("References", gap=(1, 2)):
        for _ in range(dice.randint(2, 12)):
            s.plain("{surname}, {I}. {heading}. {citation}", gap=0.5)


def _plate(s: Sketch) -> None:
    """A table, a chart or a picture, at the top of a leaf or all over it."""
    dice, top, stop = s.dice, s.y, s.dice.pick(0.4, 0.6, FOOT, FOOT)
    above = s.put(dice.pick("{caption}", "{caption}", "{heading}"), size=(0.9, 1.8), chance=0.5)
    columns, typed, s.typed = dice.pick(0, 0, 3, 5), s.typed, False
    while columns and s.y < stop:
        s.y += s.pitch * 1.4
        for x in np.linspace(s.left, s.right, columns, endpoint=False).tolist():
            text = s.wording.fill("{Word}" if x == s.left else "{nn}.{n}")
            s.lines.append(Line(s.leaf, x, x + len(text) * s.size, s.y, s.size, 0, 0, text))
    for _ in range(0 if columns else dice.randint(2, 25)):
        s.lines.append(replace(speck(dice, 0, s.size), leaf=s.leaf, y=dice.uniform(top, stop)))
        if dice.chance(0.3):
            s.anywhere(dice.pick("{Word} {word}", "{nn}"), s.leaf, dice.uniform(top, stop), (0.7, 1.8))
    s.y, s.typed = stop - 0.03, typed
    s.put("{caption}", size=(0.85, 1.1), chance=0.8 * (not above))
    s.y += 0.03


def _back_matter(s: Sketch) -> None:
    for _ in range(s.dice.pick(1, 1, 2)):
        s.page()
        s.opens[s.leaf] = Opens.APPARATUS
        name = s.dice.pick("{back_matter}", "{back_matter}", "Appendix [{I}][\n{heading}]")
        kind = s.dice.pick("list", "list", "form", "plate")
        s.put(name if kind == "list" else "{annex}", size=(1, 2), gap=(0, 5), chance=0.9)
        if kind == "plate":
            del s.opens[s.leaf]
            _plate(s)
        for _ in range(s.dice.randint(4, 25) * (kind != "plate")):
            if kind == "list":
                s.plain("{surname}, {I}. {heading}. {citation}", gap=0.5)
            else:
                s.put("{form_field}", size=(0.6, 1.1), align="left", span=(s.dice.pick(0.08, 0.08, 0.55), 0.95))
                s.text(s.dice.pick(0, 0, 0, 0, 0, 0, 8), headings=0)


def _furnish(s: Sketch, first: int, number: int, dice: Dice | None = None) -> None:
    """Add running heads, and page numbers that count from `number` on the leaf `first`."""
    dice = dice or s.dice
    heads = [s.wording.fill(dice.pick("{heading}", "{Word} {Word}", "{name}", "{journal}"))[:45] for _ in range(2)]
    headed, y, across = (
        dice.chance(0.5),
        dice.pick(0, s.top - 2 * s.pitch, s.top - 2 * s.pitch, 0.96, 0.96),
        dice.random(),
    )
    form, on_openings, per_chapter = (
        dice.pick("{}", "{}", "{}", "- {} -", "Page {}"),
        dice.chance(0.45),
        dice.chance(0.4),
    )
    heads = [head.upper() for head in heads] if dice.chance(0.5) else heads
    for leaf in range(first, s.leaf + 1):
        opening = leaf == first or leaf in s.opens
        if opening and per_chapter:
            titles = [line.text for line in s.lines if line.leaf == leaf and line.tag is Tag.TITLE]
            heads[1] = (titles[-1] if titles else s.wording.fill("{heading}"))[:45]
        if headed and (not opening or (on_openings and leaf)):
            head = heads[leaf % 2 or per_chapter]
            width = len(head) * s.size
            s.lines.append(Line(leaf, 0.5 - width / 2, 0.5 + width / 2, s.top - 2 * s.pitch, 0.9 * s.size, 0, 0, head))
        if y and s.dice.chance(0.85) and (not opening or on_openings or (y > 0.5 and across < 0.7)):
            text = form.format(number + leaf - first)
            x = 0.5 if across < 0.5 and (y > 0.5 or not headed) else s.right - len(text) * s.size
            s.lines.append(Line(leaf, x, x + len(text) * s.size, y, s.size, 0, 0, text))


def _layout(pages: list[Page], dice: Dice) -> Layout:
    """The pages' words, as a scan or a text layer would give them."""
    wear, rng = dice.pick(0, 0.2, 0.5, 1), np.random.default_rng(dice.getrandbits(32))
    rows, texts, count = [], [], 0
    crop = dice.pick(0, 0, 0.01, 0.04)  # each leaf may be cropped by itself
    pages = [(PageSize(*(size * rng.lognormal(0, crop, 2))), lines, opens) for size, lines, opens in pages]
    for leaf, (size, lines, _) in enumerate(pages):
        drift, scale = dice.gauss(0, 0.012 * wear), dice.lognormvariate(0, wear * dice.pick(0.02, 0.02, 0.05, 0.2))
        specks = [speck(dice, 0, lines[0].size) for _ in range(int(wear * dice.pick(0, 1, 3, 10, 30)))]
        if dice.chance(0.08 * wear):  # so faint that its lines fall to pieces
            lines = [piece for line in lines for piece in split(line, dice, 0.9) if dice.chance(0.8)] or lines
        for line in (worn(line, dice, wear) for line in lines + specks):
            letter, y = (line.x1 - line.x0) * size.width / len(line.text), (line.y + drift) * size.height
            looks, x = (y, line.size * size.width * scale, line.bold, line.italic, line.rise), line.x0 * size.width
            for word in re.finditer(r"\S+", line.text.lower() if line.rise == 1 else line.text):
                rows.append((leaf, count, x + letter * word.start(), x + letter * word.end(), *looks))
                texts.append(word[0])
            count += 1
    leaf, line, x0, x1, baseline, size, bold, italic, rise = np.array(rows, np.float32).T
    none = np.zeros(len(texts), bool)
    box: Floats = np.column_stack([x0, baseline - rise * size, x1, baseline + 0.4 * size])
    columns = spelled_columns(texts, none)
    term = np.where((rng.random(len(texts)) < 0.4 * wear) & (columns.term >= 0), np.arange(len(texts)), columns.term)
    cue = columns.cue * (rng.random(len(texts)) > 0.3 * wear)
    geometry = leaf.astype(int), line.astype(int), box, box[:, ::2], baseline, size, bold, italic
    words = Words(*geometry, columns.opening, columns.ending, cue, term, none, none)
    text = spelled(words, texts, dice, wear * dice.pick(0, 0.02, 0.1)) if wear else dict(enumerate(texts))
    sizes = tuple(size for size, _, _ in pages)
    leaves = tuple(Leaf(page, *size, np.eye(2, 3)) for page, size in enumerate(sizes))
    return Layout("image", sizes, leaves, words, display_text=text)


def spelled(words: Words, texts: Sequence[str], dice: Dice, rate: float) -> dict[int, str]:
    """The few words that would be spelled from pixels, by row, with that share of their letters wrong."""
    leaves = np.split(np.arange(len(words)), 1 + np.flatnonzero(np.diff(words.leaf)))
    chosen = np.concatenate([rows[display_words(words.take(rows), page)[0]] for page, rows in enumerate(leaves)])
    legible = [row for row in chosen.tolist() if not dice.chance(2 * rate)]
    return {row: misspelled(texts[row], dice, rate) for row in legible}
