"""The first pages of each kind of document, in random designs."""

from collections.abc import Callable
from dataclasses import replace

from docsum_gui.structure.layout.page_numbers import PageNumber
from docsum_gui.structure.parts.page_signs import Opens
from workshop.fit_titles.sketch import FOOT, Example, Sketch, Tag, speck
from workshop.fit_titles.wording import Wording
from workshop.typeset.dice import Dice

TITLE, AUTHOR, DATE, SOURCE, NONE = Tag.TITLE, Tag.AUTHOR, Tag.DATE, Tag.SOURCE, Tag.NONE
SMALL, LARGE, HUGE = (0.7, 0.95), (1, 1.9), (1.3, 3.5)  # times the text's size
CLOSE, APART, FAR = (0, 0.3), (0.7, 3), (2, 7)  # pitches
CHAPTER_LABELS = (
    *("Chapter {n}\n", "Chapter {roman}[.]\n", "Chapter {n}[.:] ", "Section {n}\n", "{n}\n", "{chapter_label}\n") * 2,
    *("Section {roman}[.:] ", "Section {n}[.:] ", "Part {roman}\n", "{roman}[.]\n", "Chapter\n{cardinal}\n"),
    *("{roman}. ", "{n}. ", "{n}. ", "{n}. ", "{n} ", "{n} ", "{n}.0 ", "", "", "", ""),
)


def article(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0.1, small_paper=wording.dice.chance(0.4))
    dice = s.dice
    s.page(0.03, 0.09)
    cited = s.put("{citation}", DATE | SOURCE, SMALL, chance=0.6, align=dice.pick("left", "centre"))
    _beside(s, dice.pick("{nnn}", "{journal}"), chance=0.4)
    s.put("{copyright}", NONE if cited else DATE, SMALL, CLOSE, 0.2, "left")
    s.put("{rubric}", size=(0.9, 2.2), gap=APART, chance=0.3)
    if dice.chance(0.08):  # the end of the article before
        s.text(dice.randint(3, 14), headings=0)
    s.put("{journal}", SOURCE, (1.2, 3), CLOSE, 0.12, dice.pick("left", "centre", "right"))
    above = s.put("{people}", AUTHOR, (0.95, 1.4), APART, 0.22)
    s.put("{title}[{mark}]" if dice.chance(0.15) else "{title}", TITLE, (1, dice.pick(1.4, 2.3)), (1, dice.pick(2, 6)))
    s.put("{title}", TITLE, (1, 1.4), CLOSE, 0.08)
    if not above and dice.chance(0.95):
        _byline(s)
    s.put("{history}", NONE if cited else DATE, SMALL, chance=0.3)
    if dice.chance(0.6):
        s.put("Abstract", gap=APART, chance=0.6)
        s.text(dice.randint(3, 12), scale=dice.uniform(0.85, 1), headings=0)
        s.plain("Keywords: {word}, {phrase}, {word}", gap=1, chance=0.4)
    s.put("{section}", gap=APART, chance=0.6, align=dice.pick("left", "centre"))
    s.text(dice.pick(12, 25, 99), dice.pick(1, 1, 2))
    s.y = 0.9
    s.put("{affiliation}", size=SMALL, gap=CLOSE, chance=0.25, align="left")
    s.put(dice.pick("{citation}", "{copyright}"), DATE, SMALL, CLOSE, 0.15 if cited else 0.5)
    return s


def head(wording: Wording) -> Sketch:
    """Lines in one type and close together, which only their words tell apart, over anything."""
    s = Sketch(wording, typed=0.4)
    dice, s.capitals, s.bold = s.dice, s.dice.pick(0, 0, 1), s.dice.pick(0, 1)
    s.page(0.04, 0.25)
    lines = [("{body}", SOURCE, 0.6), ("{unit}[ and {body}]", NONE, 0.25), ("{report}", NONE, 0.25)]
    lines += [(dice.pick("{any_title}", "{title}", "{report}[:] {title}"), TITLE, 1), ("{edition}", NONE, 0.1)]
    lines += [("[By ]{people}", AUTHOR, 0.5), ("{affiliation}", NONE, 0.25), ("{dated}", DATE, 0.5)]
    size, gap = dice.pick(1, dice.uniform(1, 1.5)), dice.pick(0, 0, 1)
    for line, tag, chance in lines:
        s.put(line, tag, (size, size), (gap, gap + 0.2), chance)
    s.y += s.pitch * dice.uniform(0.5, 3)
    if s.put("[Table of ]Contents", chance=0.25, align=dice.pick("", "left")):
        _entries(s)
    else:
        _fields(s, dice.pick(0, 0, 5))
        s.text(headings=0.3)
    return s


def typescript(wording: Wording) -> Sketch:
    """A note, a speech or a paper with little more than a title."""
    s = Sketch(wording, typed=0.6)
    s.page()
    dated = False
    for _ in range(s.dice.pick(0, 0, 0, 1, 2, 3, 4)):
        line = s.dice.pick("{body}", "{body}", "{unit}[, {school}]", "{report}", "{report}", "{sponsor}", "{memo}")
        s.put(line, SOURCE if "body" in line else NONE, (0.9, 1.4), (0, 1), align=s.dice.pick("", "", "left"))
        dated = dated or _beside(s, "{date}", DATE, 0.25)
    dated = dated or _beside(s, "{date}", DATE, 0.15)
    s.put("{report}[:] {title}" if s.dice.chance(0.1) else "{title}", TITLE, LARGE, s.dice.pick(CLOSE, APART, APART))
    if s.dice.chance(0.55):
        _byline(s)
    s.put("{dated}", DATE, chance=0.3 * (not dated))
    s.y += s.pitch * s.dice.uniform(0, 2)
    s.put(s.dice.pick("{section}", "{Word}[ {word}][:]"), gap=APART, chance=0.6, align=s.dice.pick("left", "centre"))
    s.text(s.dice.pick(8, 14, 99, 99))
    if s.y < 0.6:  # a cover with an abstract
        s.down_to(0.6, 0.85)
        s.put(s.dice.pick("{sponsor}", "{notice}", "Contents", "{body}"))
    return s


def pamphlet(wording: Wording) -> Sketch:
    """Its title stands over its text."""
    s = Sketch(wording, typed=0, small_paper=True)
    s.page(0.04, 0.2)
    s.put("{series}", size=(0.8, 1.4), chance=0.5)
    s.put("{title}", TITLE, (1.2, 2.2), FAR)
    if s.put("or,", TITLE, SMALL, chance=0.25) or s.dice.chance(0.15):
        s.put("{title}", TITLE, (0.9, 1.4))
    s.put("[By ]{person}", AUTHOR, (0.7, 1.2), APART, 0.75)
    s.put("[{sponsor}, ]{date}", DATE, SMALL, chance=0.3)
    s.y += s.pitch * s.dice.uniform(1, 3)
    s.text(headings=0)
    return s


def book(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0, small_paper=True)
    dice, title, author = s.dice, wording.fill("{title}"), wording.fill("{person}")
    for _ in range(dice.pick(0, 0, 1, 1, 2, 3, 4)):  # a cover, a half title, a list of the series or a frontispiece
        s.page(0.1, 0.4)
        if dice.chance(0.45):
            s.put("{series}[\n{series}]", size=(0.9, 1.4), chance=0.25)
            s.put(title, TITLE, (1, 3), dice.pick(APART, FAR))
            s.put(author, AUTHOR, LARGE, FAR, 0.3)
        elif dice.chance(0.3):  # a binding or a bookplate
            s.lines += [replace(speck(dice, 0, s.size), leaf=s.leaf) for _ in range(dice.randint(1, 6))]
            s.put(dice.pick("{school} Library", "{notice}", "{name}", "{code}"), size=LARGE, chance=0.6)
        else:
            s.put(dice.pick("{series}", "By the same author", "{caption}", "{stamp}", "{notice}"))
            for _ in range(dice.pick(0, 0, 3, 7)):
                s.put("[{surname}: ]{heading}", size=SMALL, gap=CLOSE)
    s.page(0.05, 0.25)
    s.put("{series}", chance=0.15)
    early = s.put("{series}[,] {year}", DATE, chance=0.06)
    first = s.put(author, AUTHOR, LARGE, chance=0.12)
    words = title.split()
    cuts = sorted(dice.sample(range(1, len(words)), min(dice.pick(0, 0, 1, 2, 4), len(words) - 1)))
    for start, stop in zip([0, *cuts], [*cuts, len(words)], strict=True):  # an old title gives each line its own size
        piece = " ".join(words[start:stop])
        s.put(piece, TITLE, HUGE if len(piece) > 6 and (not cuts or dice.chance(0.7)) else (0.7, 1.3), (0.3, 2))
    s.put("[or, ]{title}", TITLE, (0.9, 1.5), APART, 0.3)
    if not first and dice.chance(0.9):
        by = s.put("{by}", size=SMALL, gap=dice.pick(APART, FAR), chance=0.45)
        s.put(author if by else f"[By ]{author}", AUTHOR, (0.95, 1.7), (0.3, 1.5) if by else FAR)
        s.put("{post}", size=(0.6, 0.95), gap=(0, 0.6), chance=0.5)
        if s.put("and", size=SMALL, chance=0.12):
            s.put("{person}", AUTHOR, (0.95, 1.5))
    s.put("{edition}", gap=APART, chance=0.3)
    s.put('"{phrase}, {phrase}." {surname}', size=SMALL, gap=APART, chance=0.12)
    s.down_to(0.65, 0.82)
    s.put("{place}", size=(0.9, 1.4), chance=0.7)
    s.put("{publisher}", SOURCE, size=(0.9, 1.6), gap=CLOSE, chance=0.9)
    _preliminaries(s, early or s.put("{imprint_year}", DATE, gap=(0, 0.8), chance=0.75))
    return s


def report(wording: Wording) -> Sketch:
    """Or a manual. Its cover and its title page may say the same."""
    s = Sketch(wording, typed=0.35, small_paper=wording.dice.chance(0.3))
    dice, dated = s.dice, False
    if dice.chance(0.25):  # a bare cover
        s.page(0.15, 0.4)
        s.put(dice.pick("{title}", "{title}", "{manual}", "{deed}"), TITLE, (1.1, 3.2))
        dated = s.put("{date}", DATE, (1, 1.4), FAR, 0.3)
        s.y += dice.pick(0, 0, 0.3) * (s.y < 0.5)
        s.put("[By ]{name}", AUTHOR, (1, 1.4), FAR, 0.35)
        s.down_to(0.6, 0.85)
        s.put("{body}[\n{place}]", SOURCE, (0.9, 1.6), chance=0.4)
        if dice.chance(0.5):
            _preliminaries(s, dated)
        return s
    title, signed = (
        wording.fill(dice.pick("{title}", "{title}", "{title}", "{manual}", "{manual}", "{deed}")),
        dice.chance(0.6),
    )
    for _ in range(dice.pick(0, 0, 0, 0, 0, 1, 2)):
        _slip(s)
    for again in range(dice.pick(1, 1, 2, 2)):
        if again and dice.chance(0.5):  # inside the cover
            s.page()
            s.put("{notice}", chance=0.5)
            s.text(dice.randint(3, 25), headings=0.1)
        s.page(0.04, 0.2)
        s.typed, s.align = s.typed and dice.chance(0.8), dice.pick("centre", "centre", "left", "right")
        _beside(s, "{report}", chance=0.5)
        for _ in range(dice.pick(0, 0, 1, 2)):
            s.put("{body}", SOURCE, (1, 2.2), (0, 1))
        s.put("{report}", size=(1, 2.4), gap=APART, chance=0.35)
        s.down_to(0.1, 0.42)
        early = signed and s.put("{people}", AUTHOR, (1, 1.5), APART, 0.06)
        s.put(title, TITLE, (1.15, 3.2), APART)
        s.put("{title}", TITLE, (1.05, 1.6), (0.2, 1.5), 0.12)
        s.put(dice.pick("{edition}", "{report}", "({code})"), size=(1, 1.4), gap=APART, chance=0.25)
        if signed and not early:
            s.y += s.pitch * dice.pick(0, 0, 2, 8)
            _byline(s)
        early = s.put("{dated}", DATE, (1, 1.4), FAR, 0.45)
        s.put(dice.pick("{sponsor}", "{sponsor}", "{phrase}"), gap=FAR, chance=0.35)
        if s.put("[Table of ]Contents", gap=APART, chance=0.08):
            _entries(s)
        s.down_to(0.55, 0.85)
        for line in ("{body}", "{unit}", "{address}", "{notice}"):
            s.put(line, SOURCE if line == "{body}" else NONE, (0.9, 1.7 if line == "{body}" else 1.1), (0, 0.8), 0.5)
        dated |= early or s.put("{when}", DATE, chance=0.4)
    _preliminaries(s, dated)
    return s


def thesis(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0.6)
    dice, title, author = s.dice, wording.fill("{title}"), wording.fill("{name}")
    if dice.chance(0.2):  # a microfilm's notice
        s.page()
        s.put("{apparatus}", size=LARGE)
        s.text(dice.randint(5, 30), headings=0)
        s.put("{firm}\n{address}", gap=APART)
    if dice.chance(0.15):  # its catalogue card
        s.page(0.1, 0.25)
        _beside(s, "{nn}-{nn},{nnn}")
        for line, tag in (("{surname}, {first}, {year}-", Tag.UNKNOWN), (title.upper(), TITLE)):
            s.plain(line, tag, x=0.1)
        s.plain("{school}, Ph.D., {year}", DATE, 1, x=0.1)
        s.put("{notice}", gap=FAR)
    s.page(0.06, 0.22)
    s.put("{school}", SOURCE, LARGE, chance=0.15)
    s.put(title, TITLE, LARGE, APART)
    late = dice.chance(0.3)
    for step in ("degree", "author") if late else ("author", "degree"):
        if step == "author":
            by = s.put(dice.pick("by", "By", "Thesis by"), gap=APART, chance=0.85)
            s.put(author, AUTHOR, (1, 1.3), (0, 2) if by else APART)
            s.put("{degree}, {school}[,] [{year}]", gap=(0, 1), chance=0.3)
        else:
            for line, chance in (("{thesis}", 0.8), ("{fulfilment}", 1), ("{doctor}", 1), ("in\n{field}", 0.3)):
                s.put(line, gap=(0.3, 3), chance=chance)
    approvals = dice.pick(0, 0, 2, 5)
    for step in dice.sample(("date", "school", "approval"), 3):
        if step == "approval":
            for _ in range(approvals):
                s.plain("{approval}", gap=1.5, x=dice.pick(0, 0.5))
        else:
            s.put("{when}" if step == "date" else "{school}[\n{place}]", DATE if step == "date" else SOURCE, gap=APART)
            s.put("({history})", Tag.UNKNOWN, chance=0.15 * (step == "date"))
    _preliminaries(s, True)
    return s


def letter(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0.5)
    dice, s.spacing = s.dice, 1
    _letterhead(s)
    s.plain(
        dice.pick("{date}", "{date}", "{date}", "{place}, {date}", "Date: {date}"),
        DATE,
        2,
        0.95,
        dice.pick(0, 0, 0.4, 0.65),
    )
    for _ in range(dice.pick(0, 0, 1, 2, 6)):
        s.put("{delivery}", size=(1, 1), align=dice.pick("left", "right"))
    s.put("{announcement}", TITLE, (1, 1.4), APART, 0.05, "centre")
    s.plain("[{style} ]{name}\n[{officer}\n][{body}\n]{address}\n{place}", gap=2, chance=0.9)
    _fields(s, dice.pick(0, 0, 0, 3, 7, 9))
    before = dice.chance(0.8)
    s.plain("{greeting}", gap=1, chance=not before)
    if dice.chance(0.45) and not any(line.tag is TITLE for line in s.lines):
        s.labelled(
            "{subject}", dice.pick("{title}", "{any_title}", "{title}\n{docket}"), TITLE, tab=dice.pick(0, 0, 0.1)
        )
    s.plain("{greeting}", gap=1, chance=before)
    s.text(dice.randint(4, 22), headings=0)
    for _ in range(dice.pick(0, 0, 1, 1, 2, 5) or s.y > 0.75):
        s.text(headings=dice.pick(0, 0, 0.3))
        s.page()
        s.plain("[{name}\n][{date}\n]Page {n}", chance=0.6)
        s.text(dice.randint(2, 25), headings=0)
    x = dice.pick(0, 0.5, 0.55)
    s.plain("{closing}", gap=1, x=x, chance=0.92)
    s.plain("{firm}", gap=1, x=x, chance=0.15)
    s.plain(dice.pick("{person}", "{name}", "{name}", "(Signed) {name}", "/s/ {name}"), AUTHOR, 2.5, 0.92, x)
    s.plain("{post}", x=x, chance=0.6)
    s.plain("{after}", gap=1, chance=0.5)
    s.plain("[{style} ]{name}\n{officer}\n{place}", gap=2, chance=0.15)  # whom it is to
    return s


def memo(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0.55)
    dice, tab, gap = s.dice, s.dice.pick(0, 0.12, 0.17), s.dice.pick(0, 1, 1)
    _letterhead(s)
    s.put("{memo}", size=(1, 2.4), gap=APART, chance=0.85, align=dice.pick("left", "centre"))
    fields = [
        (dice.pick("To:", "TO:", "{addressee}"), dice.pick("{person}[, {officer}]", "{post}"), NONE),
        (dice.pick("From:", "FROM:", "FROM :"), dice.pick("{person}[, {officer}]", "{name}", "{officer}"), AUTHOR),
        ("{subject}", "{title}", TITLE),
    ]
    if not _beside(s, "[DATE: ]{date}", DATE, 0.4):
        fields.insert(dice.randint(0, 3), (dice.pick("Date:", "DATE:"), "{date}", DATE))
    fields.insert(dice.randint(1, 4), (dice.pick("cc:", "Through:", "Attn:"), "{name}", NONE))
    for label, value, tag in fields:
        if dice.chance(0.9 if tag or label[:2].lower() == "to" else 0.4):
            s.labelled(label, value, tag, gap, tab)
    s.y += s.pitch
    s.text()
    return s


def instrument(wording: Wording) -> Sketch:
    """A deed, a contract, a statute or minutes."""
    s = Sketch(wording, typed=0.45)
    dice, kind = s.dice, s.dice.pick("{deed}", "{deed}", "{deed}", "{act}", "{act}", "{minutes}")
    s.align = dice.pick(s.align, "centre")
    s.page(0.04, dice.pick(0.1, 0.2))
    if s.plain("[Recording requested by\n][Return to:\n]{firm}\n{address}", chance=0.2 * (kind == "{deed}")):
        s.y += s.pitch * dice.uniform(0, 6)
    for _ in range(dice.pick(0, 0, 0, 1, 2, 3)):
        s.put("{agency}", SOURCE, (1, 1.6), CLOSE)
    if kind == "{act}" and dice.chance(0.2):  # a short title over the long one
        s.put("[The ]{Word} {Word} [(Amendment) ]Act, {year}", TITLE | DATE, (1, 1.6), APART)
        s.put("{act_number}")
        kind = ""
    s.put("{act_number}", size=(1, 1.4), gap=APART, chance=0.85 * (kind == "{act}"))
    narrow = (s.left + dice.pick(0, 0.08), s.right - 0.05) if kind == "{act}" else None
    s.put(kind or "{act}", TITLE if kind else NONE, (1, 1.1 if narrow else 1.6), (0.5, 2), span=narrow)
    if kind == "{deed}" and s.put(dice.pick("of", "for", "between"), TITLE, chance=0.25):
        s.put("{firm}", TITLE, (1, 1.5))
    dated = s.put("{dated}", DATE, chance=0.9 if kind == "{minutes}" else 0.2)
    if kind == "{minutes}":
        s.put("{address}", chance=0.4)
        s.plain("[Members ]Present: {name}, {name}[\n{name}\n{name}]", gap=1, chance=0.8)
    if kind == "{deed}" and not dated and dice.chance(0.6):
        s.plain("{recital}", Tag.UNKNOWN, 1.5)
    else:
        s.plain("{enacting}", gap=1.5, chance=0.7)
    for _ in range(4):
        s.text(dice.randint(2, 9), headings=0)
        s.put(dice.pick("{section}", "{article_label}", "{chapter_label}"), size=(1, 1.3), gap=(0.6, 2), chance=0.4)
        s.put("{Word}[ and {Word}]", size=(1, 1.3), gap=(0, 1), chance=0.2 * (s.y > 0.35))
        s.plain("{enacting}", gap=1, chance=0.4)
    return s


def official(wording: Wording) -> Sketch:
    """A notice, a certificate, a press release or a paper of an assembly, under the name of the body that issues it."""
    s = Sketch(wording, typed=0.4)
    dice = s.dice
    s.align = dice.pick("centre", "centre", "left")
    _letterhead(s)
    y, dated = s.y, False
    if dice.chance(0.5):  # a block of references beside it
        s.y = dice.uniform(0.04, y)
        for line in dice.sample(("{code}", "{date}", "{stamp}", "{stamp}", "Contact: {name}"), dice.randint(2, 5)):
            dated |= s.plain(line, DATE if line == "{date}" else NONE, x=0.72) and line == "{date}"
    s.y = max(s.y, y) + s.pitch * dice.uniform(0, 3)
    for _ in range(dice.pick(0, 0, 1, 2)):
        s.put(dice.pick("{ordinal} session", "{agency}", "Agenda item {nn}", "{memo}"), align=dice.pick("", "left"))
    s.put("{heading}", Tag.UNKNOWN, gap=APART, chance=0.15)
    s.put(dice.pick("{announcement}", "{announcement}", "{title}"), TITLE, (1, 1.7), APART)
    s.put("{dated}", DATE, chance=0.4 * (not dated))
    s.plain(dice.pick("{greeting}", "{enacting}"), gap=1.5, chance=0.5)
    s.y += s.pitch
    s.text(dice.pick(2, 4, 10, 99), headings=0.05)
    _fields(s, dice.pick(0, 0, 0, 4))
    s.put(dice.pick("{body}", "{heading}", "{name}"), gap=APART, chance=0.2)
    return s


def pleading(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0.3)
    dice, middle, beside = s.dice, (s.left + s.right) / 2, s.dice.chance(0.6)
    s.page()
    for _ in range(dice.pick(0, 0, 5, 8)):
        s.plain("{counsel}")
    if dice.chance(0.3):
        s.down_to(0.25, 0.32)
    s.put("{court}[\n{venue}]", SOURCE, size=(1, 1.5), gap=APART, align="centre")
    top = s.y
    for line in ("{party}", "{standing}", dice.pick("v.", "vs.", "- against -"), "{party}", "{standing}"):
        s.put(line, gap=(0, 1.2), span=(s.left, middle) if beside else None, align="" if beside else "centre")
    foot, s.y = s.y, top if beside else s.y
    s.put("{docket}", gap=APART, align="left", span=(middle + 0.04, s.right))
    inside = beside and s.put("{pleading}", TITLE, (1, 1.1), chance=0.5, align="left", span=(middle + 0.04, s.right))
    s.y = max(s.y, foot)
    s.put(dice.pick("Decided", "Filed", "Dated:", "") + " {date}", DATE, chance=0.4)
    s.put("{pleading}", TITLE, (1, 1.3), APART, 0.9 * (not inside), "centre")
    s.plain("{judge}", AUTHOR, 1, 0.45)
    s.put('"{prose}"\n- {person}', size=SMALL, chance=0.05, align="right")
    s.text()
    return s


def patent(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0)
    dice, s.align, s.capitals, s.spacing = s.dice, "left", 0, 1
    s.page(0.04, 0.09)
    if dice.chance(0.3):  # before the numbered fields
        s.put("Patented {date}", DATE)
        s.put("United States Patent Office[.]", size=(1.6, 2.8), gap=APART, align="centre")
        s.put("{n},{nnn},{nnn}", align="centre", chance=0.6)
        for line, tag in dice.sample((("{title}", TITLE), ("{name}, [of ]{place}[, assignor to {firm}]", AUTHOR)), 2):
            s.put(line, tag, align="centre")
        s.put("Application [filed ]{date}, Serial No. {nnn},{nnn}", size=SMALL, align="centre")
        s.text(columns=2, headings=0)
        return s
    s.put("[(12) ]United States Patent [(19)]", size=(1.8, 2.4))
    _beside(s, "[(11) ][Patent Number: ]{n},{nnn},{nnn}")
    s.put("{surname} [et al.]", size=(1.2, 1.5), gap=CLOSE)
    _beside(s, "[(45) ][Date of Patent: ]{mon}. {day}, {year}", DATE)
    top, right, s.right, s.capitals = s.y, s.right, 0.48, 1
    s.put("[(54) ]{title}", TITLE, (1, 1), (1, 2))
    if dice.chance(0.4):
        s.labelled("[(71) ]Applicant:", "{firm}, {place}", tab=dice.pick(0, 0.3))
    inventors = dice.pick(";\n", "; ").join(["{name}, {place}[ (US)]"] * dice.randint(1, 4))
    s.labelled("[({nn}) ]Inventor[s]:", inventors, AUTHOR, tab=dice.pick(0, 0.3))
    for s.left, s.right, s.y in ((s.left, 0.48, s.y), (0.52, right, top)):  # noqa: B020
        for _ in range(dice.randint(3, 12)):
            s.plain("[({nn}) ]{patent_field}", gap=0.6)
    s.put("[(57) ]Abstract", align="centre")
    s.text(15, headings=0)
    return s


def periodical(wording: Wording) -> Sketch:
    s = Sketch(wording, typed=0.1)
    s.page(0.02, 0.08)
    early = _beside(s, "{date}", DATE, 0.35)
    s.put("{issue}", size=SMALL, gap=CLOSE, chance=0.6 * early, align="right")
    s.typed, typed = False, s.typed
    s.put(s.dice.pick("{masthead}", "{masthead}", "{masthead} on {field}"), TITLE, (2.2, 6))
    s.typed = typed
    s.put("{body}", chance=0.3)
    s.put("{issue}", align="left", chance=0.85)
    _beside(s, "{dated}", DATE, 0.9 * (not early))
    s.put("{title}", size=(1.2, 2.6), gap=APART)
    s.put("By {name}", chance=0.3)
    s.text(columns=s.dice.pick(1, 2, 3), headings=0.4)
    return s


def excerpt(wording: Wording) -> Sketch:
    """Pages from the midst of something, which have no title."""
    s = Sketch(wording, typed=0.3, small_paper=wording.dice.chance(0.5))
    _continue(s, 1)
    return s


def chapter(wording: Wording) -> Sketch:
    """One that is taken from a book."""
    s = Sketch(wording, typed=0.2, small_paper=wording.dice.chance(0.5))
    chapter_opening(s, s.dice.getrandbits(32), s.dice.randint(1, 9))
    s.text(headings=s.dice.pick(0, 0.3))
    return s


def chapter_opening(s: Sketch, style: int, n: int) -> None:
    """Begin a leaf with the chapter of that number, or with an introduction for 0. Chapters of one style open alike."""
    dice, alike = s.dice, Dice(style)
    label, sink, plain = alike.choice(CHAPTER_LABELS), alike.pick(0, 0, 0, 0.05, 0.12, 0.2), alike.chance(0.5)
    size = (0.95, 1.3) if plain and (label or sink) else (1.3, 2.5)
    name = (
        "Introduction" if n < 2 and dice.chance(0.5 + 0.5 * (n == 0)) else dice.pick("{heading}", "{title}", "{Word}")
    )
    name = "" if len(label) > 10 and "\n" in label and alike.chance(0.15) and n else name
    number = label.replace("{n}", str(n)).replace("{roman}", str(PageNumber(0, max(n, 1), "I")))
    texts = s.wording.fill(number * (n > 0) + name).strip().split("\n")
    s.page()
    s.y += sink
    s.opens[s.leaf] = Opens.CHAPTER
    s.put(dice.pick("{title}", "Part {roman}"), size=(1.2, 2.2), chance=0.3 * (n == 1 and "\n" in label))
    align, gap = alike.pick("", "", "", "", "left", "right"), alike.pick((0, 0.3), (0.3, 2), (0.3, 2), (2, 4))
    for place, text in enumerate(texts):
        s.dice, modest = Dice(style + len(texts) - place), place > 0 and plain
        small = modest and style % 2 == 0
        s.put(text, TITLE, size, gap, align=align, plain=modest and style % 5 == 0, small_capitals=small)
    s.dice = dice
    s.put("[By ]{people}", AUTHOR, gap=(0.5, 1.5), chance=alike.chance(0.08))
    epigraph = dice.pick('"{prose}"\n{name}', "{Word}. {phrase}. {phrase}. {phrase}." if name else '"{prose}"')
    s.put(epigraph, size=SMALL, gap=(0.7, 2), chance=alike.chance(0.15), align=alike.pick("", "right"))
    s.put("{year}[-{year}]", Tag.UNKNOWN, chance=alike.chance(0.03))
    s.y += s.pitch * alike.uniform(0.3, alike.pick(1, 4, 4))
    first = alike.pick(f"{max(n, 1)}.1 {{heading}}", f"{max(n, 1)}.1 {{section_name}}", "{section}", "{heading}")
    s.put(first, size=(1, 1.25), chance=alike.pick(0, 0, 0.5, 1) * bool(name), align=alike.pick("left", "left", ""))


def _opening_of_a_part(wording: Wording) -> Sketch:
    """Of one that is known to be a chapter, a preface, an index or a story."""
    s = Sketch(wording, typed=0.2, small_paper=wording.dice.chance(0.5))
    dice, kind = s.dice, s.dice.random()
    if kind < 0.65:
        chapter_opening(s, dice.getrandbits(32), dice.randint(0, 9))
    elif kind < 0.82:
        s.page(0.08, 0.25)
        s.put(dice.pick("{apparatus}", "{back_matter}", "Appendix {I}\n{heading}"), TITLE, LARGE)
        s.y += s.pitch * dice.uniform(0.5, 3)
        if dice.chance(0.5):
            _entries(s)
    else:
        s.page(0.1, 0.7)
        s.left = dice.uniform(0.05, 0.6)
        s.right = s.left + dice.uniform(0.2, 0.35)
        s.put("{title}", TITLE, (1, 2.5))
        s.put("{heading}", Tag.UNKNOWN, (1, 1.2), chance=0.2)
        s.put("By {name}", AUTHOR, chance=0.3)
    if kind < 0.82 and dice.chance(0.45):  # a running head or a page number
        head = dice.pick("{heading}", "{manual}[\n{n} {heading}]", "{nn}", "{nn}", "{n}", "{n} {heading}")
        s.anywhere(head, 0, dice.uniform(0.01, s.lines[0].y - 0.06), (0.8, 1.1), wide=dice.chance(0.5))
    s.text(headings=dice.pick(0, 0.3))
    _continue(s, dice.pick(0, 1, 1, 1))
    return s


def signatures(s: Sketch, dated: Tag = NONE, signer: Tag = NONE) -> None:
    """What ends a deed, an ordinance or a pleading."""
    dice, s.in_paragraph = s.dice, False
    s.plain("{executed}", dated, 1.5, 0.7)
    for _ in range(dice.pick(1, 1, 2, 3)):
        x = dice.pick(0, 0.5)
        s.plain(dice.pick("{signing}", "{firm}", "{closing}"), gap=1, chance=0.6, x=x)
        s.plain("{name}[, {officer}]", signer, 2, 0.7, x)
        s.plain("{officer}", x=x, chance=0.6)
        if dice.chance(0.5) and s.y < FOOT:
            s.lines.append(replace(speck(dice, 0, s.size), leaf=s.leaf, y=s.y - 2 * s.pitch))


def _fields(s: Sketch, count: int) -> None:
    """Those of a form."""
    x = s.dice.pick(0, 0.5)
    for _ in range(count):
        s.plain("{Word} {Word}:" + s.dice.pick("", " {code}", " {Word}", " {name}"), x=x)
        s.plain(s.dice.pick("{Word}", "{code}", "{date}", "{name}", "{phrase}"), chance=0.5, x=x + 0.03)


def _slip(s: Sketch) -> None:
    """A leaf that an archive has put in front."""
    s.page(0.1, 0.5)
    s.put(s.dice.pick("{body}", "{stamp}", "{report}", "{notice}"), size=HUGE)
    s.text(s.dice.pick(0, 0, 3, 8), headings=0)
    s.lines += [replace(speck(s.dice, 0, s.size), leaf=s.leaf) for _ in range(s.dice.pick(0, 3, 9))]


def _byline(s: Sketch) -> None:
    dice, form = s.dice, s.dice.random()
    by = s.put("{by}", gap=APART, chance=0.25)
    if form < 0.2:  # side by side
        top, count = s.y + s.pitch * dice.uniform(0.5, 2), dice.pick(2, 2, 3)
        width, placed = (s.right - s.left) / count, dice.chance(0.8)
        for left in (s.left + place * width for place in range(count)):
            s.y = top
            s.put("{name}", AUTHOR, (1.1, 1.1), (0, 0), align="centre", span=(left, left + width))
            s.put("{affiliation}[\n{contact}]", NONE, SMALL, CLOSE, placed, "centre", (left, left + width))
        return
    for place in range(dice.pick(2, 2, 3) if form < 0.4 else 1):
        s.put("and", chance=0.3 * (place > 0), gap=(0, 1))
        names = dice.pick(
            "{people}",
            "{people}" if dice.chance(0.7) else "{team}",
            "{person}\n{name}[\n{name}]" if form > 0.8 else "{person}",
        )
        s.put(dice.pick("", "", "", "By ", "by ") * (not by and not place) + names, AUTHOR, (0.95, 1.35), (0.3, 2.5))
        s.put("({post})", size=(0.8, 1), gap=CLOSE, chance=0.08)
        s.put("{affiliation}[\n{address}][\n{place}][\n{contact}]", size=(0.8, 1.2), gap=(0, 1), chance=0.7)


def _beside(s: Sketch, template: str, tag: Tag = NONE, chance: float = 1) -> bool:
    """At the right, on the last line."""
    if not s.dice.chance(chance):
        return False
    s.y -= s.pitch
    return s.put(template, tag, (0.85, 1.4), (0, 0), align="right", span=(0.55, max(s.right, 0.85)))


def _letterhead(s: Sketch) -> None:
    """The papers of one office have the same."""
    dice = s.dice
    s.dice = s.wording.dice = dice if s.wording.house_style is None else Dice(s.wording.house_style)
    s.page(0.03, 0.09)
    typed, s.typed = s.typed, s.typed and s.dice.chance(0.2)
    if s.put(s.dice.pick("{body}", "{agency}", "{firm}", "{body}", "{name}"), SOURCE, (1, 2.6), chance=0.85):
        for line in ("{body}", "{address}", "{place}", "{contact}"):
            s.put(line, size=(0.7, 1.2), gap=CLOSE, chance=0.55)
        for _ in range(s.dice.pick(0, 0, 0, 2, 5)):
            s.put(
                "{name}[, {officer}][ ({year}-{year})]", size=(0.6, 0.8), gap=(0, 0), align=s.dice.pick("left", "right")
            )
    s.typed, s.dice, s.wording.dice = typed, dice, dice


def _preliminaries(s: Sketch, dated: bool) -> None:
    """What follows a title page."""
    dice, title = s.dice, " ".join(line.text for line in s.lines if line.tag is TITLE and line.leaf == s.leaf)[:80]
    if dice.chance(0.15):
        return
    if dice.chance(0.5):
        s.page(0.1, 0.7)
        s.put("{copyright}", DATE, SMALL, chance=0.4 if dated else 0.9)
        for line in ("{firm}", "{notice}", "{notice}", "{address}"):
            s.put(line, size=SMALL, chance=0.5)
        s.text(dice.pick(0, 3, 6), scale=0.85)
    if dice.chance(0.2):
        s.page(0.2, 0.4)
        s.put("{dedication}")
    while s.leaf < 6 and dice.chance(0.8):
        s.page(0.08, 0.25)
        s.put(title, size=LARGE, chance=0.15 * bool(title))
        s.put("{apparatus}", size=LARGE)
        s.y += s.pitch * dice.uniform(0.3, 3)
        s.opens[s.leaf] = Opens.CHAPTER if s.lines[-1].text.lower().startswith(("chap", "intro")) else Opens.APPARATUS
        if dice.chance(0.6) or s.opens[s.leaf] is Opens.CHAPTER:
            s.put("{heading}", size=LARGE, chance=0.25)
            s.text(dice.pick(8, 20, 99))
            s.plain(dice.pick("{name}", "{place}", "{post}"), gap=1, chance=0.3, x=0.6)
        else:
            _entries(s)


def _entries(s: Sketch) -> None:
    """Those of a table of contents."""
    align, gap = s.dice.pick("left", "left", "left", "right"), s.dice.pick(0, 0.5, 1.2, 2)
    for _ in range(s.dice.randint(5, 16)):
        entry = s.dice.pick(
            "{section}", "{n}. {heading}", "Chapter {n} {heading}", "{heading}", "{any_title}", "{any_title}"
        )
        s.put(entry, gap=(gap, gap), align=align, span=(s.left, s.right - 0.08), plain=True)
        _beside(s, "{nn}", chance=0.7)


def _continue(s: Sketch, pages: int) -> None:
    """Add pages of text, of which only the top and the foot matter."""
    dice, head = s.dice, s.wording.fill(s.dice.pick("{heading}", "{surname} et al.", "{name}", "{journal}", "{n}"))
    title = " ".join(line.text for line in s.lines if line.tag is TITLE)[:50]
    for _ in range(pages):
        s.page(0.03, 0.08)
        if s.put(dice.pick(head, title or head), size=(0.75, 1), chance=0.6):
            _beside(s, "{nnn}", chance=0.7)
        heading = dice.pick("{n}.{n} {heading}", "{caption}", "{heading}", "{Word}", "{title}", "{deed}", "{body}")
        s.put(heading, size=(1, 1.8), gap=APART, chance=0.3 if s.leaf else 0.1)
        for _ in range(dice.pick(0, 0, 0, 0, 6)):  # a list, a table or signatures
            s.plain(
                dice.pick("{Word}[:]", "{phrase}", "{name}", "{Word} {nn}", "{phrase}, {when}"),
                gap=1,
                x=dice.pick(0, 0.3),
            )
        s.text(dice.pick(10, 14), headings=0.3)
        s.y = 0.82
        s.text(dice.randint(2, 4))
        for _ in range(dice.pick(0, 0, 0, 1, 2)):  # footnotes
            note = dice.pick("{n} {name}, {citation}", "{n} See {party} {docket}, {date}.", "* {history}", "{body}")
            s.put(note, size=SMALL, gap=CLOSE, align="left")


BOUND = (book, report, thesis)  # those with a title page
# How often each is drawn.
DESIGNS: dict[Callable[[Wording], Sketch], int] = {
    **{article: 16, typescript: 10, head: 8, book: 12, report: 16, thesis: 5, letter: 10, memo: 6, official: 6},
    **{instrument: 12, pleading: 4, patent: 3, periodical: 3, pamphlet: 3, excerpt: 3, chapter: 3},
}
CHAPTERS = 0.16  # share of the examples


def random_example(wording: Wording) -> Example:
    """A document of any kind, perhaps with the stamps and banners of those who kept it, or else a chapter."""
    dice = wording.dice
    if dice.chance(CHAPTERS):
        return _opening_of_a_part(wording).example(chapter=True)
    design = dice.choices(list(DESIGNS), list(DESIGNS.values()))[0]
    sketch = design(wording)
    if design not in (*BOUND, letter):
        _continue(sketch, dice.pick(0, 1, 1, 2, 3, 6))
    if design in (instrument, pleading, official, memo) and dice.chance(0.7):
        if sketch.y > 0.7:
            sketch.page()
            sketch.text(dice.randint(2, 12), headings=0)
        tags = [line.tag for line in sketch.lines]
        signer = NONE if design is instrument or AUTHOR in tags else Tag.UNKNOWN
        signatures(sketch, Tag.UNKNOWN if DATE in tags else DATE, signer)
    elif sketch.leaf >= 5 and design is not letter:
        _continue(sketch, 1)
    for _ in range(dice.pick(0, 0, 0, 1, 2, 3)):
        sketch.anywhere("{stamp}", 0, dice.pick(dice.uniform(0, 0.1), dice.random()), (0.8, 3.2))
    if dice.chance(0.12):
        banner, y = wording.fill("{banner}"), dice.pick(0, 0.01, 0.95)
        for leaf in range(sketch.leaf + 1):
            sketch.anywhere(banner, leaf, y, (1, 1.3), wide=True)
    return sketch.example()
