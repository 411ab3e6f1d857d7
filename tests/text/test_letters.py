"""Born-digital text reads as it looks, however its letters are painted."""

import pymupdf
import pytest

from docsum_gui.core.words import GAP, STRUCK, Ending
from docsum_gui.pages.text import layer
from docsum_gui.pages.text.word_forms import word_form
from tests.text import covers


def painted(operators):
    """A page with those operators, which begin at (50, 100) in Times, whose codes are Windows's."""
    page = covers.printed(["."])
    page.parent.update_stream(page.get_contents()[0], f"BT /tiro 12 Tf 50 100 Td {operators} ET".encode("cp1252"))
    return page


def read(page):
    text = layer.read_digital(pymupdf.open(stream=page.parent.tobytes())[0])
    return "".join(("\n" if opens else " ") + word for word, opens in zip(text.texts, text.opens_line, strict=True))[1:]


def off_the_line(text, rise=4.5, size=8):
    return f"/tiro {size} Tf {rise} Ts ({text})Tj /tiro 12 Tf 0 Ts"


def replaced(glyphs, text):
    return f"/Span<</ActualText<FEFF{text.encode('utf-16-be').hex()}>>>BDC ({glyphs})Tj EMC"


CASES = {
    "held 10⁶ cells": f"(held 10)Tj {off_the_line(6)} ( cells)Tj",
    "held 10⁻³ g": f"(held 10)Tj {off_the_line('–3')} ( g)Tj",
    "typed 10⁶ cells": f"(typed 10)Tj {off_the_line(6, 5, 12)} ( cells)Tj",
    "H₂O and CO₂.": f"(H)Tj {off_the_line(2, -2)} (O and CO)Tj {off_the_line(2, -2)} (.)Tj",
    "¹⁴C dating": f"{off_the_line(14)} (C dating)Tj",
    "in 1887.⁴,¹² Then": f"(in 1887.)Tj {off_the_line('4,12')} ( Then)Tj",
    "Varnabyᵃ said": f"(Varnaby)Tj {off_the_line('a')} ( said)Tj",
    "the 1st McAdam": f"(the 1)Tj {off_the_line('st')} ( M)Tj {off_the_line('c')} (Adam)Tj",
    "SMALL 1887 CAPITALS": "(S)Tj /tiro 9 Tf (MALL 1887 )Tj /tiro 12 Tf (CAPITALS)Tj",
    "at 2½ per cent": f"(at 2)Tj {off_the_line(1)} (/)Tj {off_the_line(2, -1.5)} ( per cent)Tj",
    "at 2¼ per cent": f"(at 2)Tj {off_the_line(1)} (/)Tj {off_the_line(4, 0)} ( per cent)Tj",
    "at 2¾ per cent": f"(at 2)Tj {off_the_line(3)} [333]TJ {off_the_line(4, -4)} ( per cent)Tj",
    "at 2³⁄₁₆ in.": f"(at 2)Tj {off_the_line(3)} (/)Tj {off_the_line(16, -1.5)} ( in.)Tj",
    "of 10³/5 each": f"(of 10)Tj {off_the_line(3)} (/5 each)Tj",
    "by Müller now": "[(by M)-83(¨)416(uller now)]TJ",
    "by Müller then": "[(by Mu)416(¨)-83(ller then)]TJ",
    "the École": "(the )Tj 3 Ts [-139(´)472]TJ 0 Ts (Ecole)Tj",
    "a façade": "[(a fac)390(¸)-57(ade)]TJ",
    "a `quoted' x^2 ~ y": "(a `quoted' x^2 ~ y)Tj",
    "it is never so": "[(it is never)2190(never so)]TJ",
    "so it is": "[(so it)530(it is)]TJ",
    "a bold word": "[(a b)470(bo)470(ol)250(ld)470(d word)]TJ",
    "never, he said": "(never, he said)Tj 0.4 0 Td (never)Tj",
    "four times over": "(four times over)Tj" + " .2 .1 Td (four times over)Tj" * 3,
    "all the little mills": "(all the little mills)Tj",
    "seen and unseen": "(seen and unseen)Tj 0 0 Td 3 Tr (seen and unseen)Tj",
    "by Varnaby, a pilot": "(by )Tj 2.4 Tc (Varnaby,)Tj 0 Tc ( a pilot)Tj",
    "to a Mr Varnaby of it": "(to a )Tj 3 Tc (Mr Varnaby)Tj 0 Tc ( of it)Tj",
    "the ORDER stands": "(the   O R D E R   stands)Tj",
    "CHAPTER ONE": "5 Tc (CHAPTER ONE)Tj",
    "so a b c or d is": "(so a b c or d is)Tj",
    "rows 1 2 3 4": "(rows   1 2 3 4)Tj",
    "squeezed into one tight line of it": "[(squeezed)-110(into)-110(one)-110(tight)-110(line)-110(of)-110(it)]TJ",
    "the office": f"(the o)Tj {replaced('#', 'ffi')} (ce)Tj",
    "by Varnaby": f"(by )Tj {replaced('Xqzzvbw', 'Varnaby')}",
    "a passage": f"(a pas)Tj {replaced('', chr(0xAD) + chr(0x200B))} (sage)Tj",
    "the detec\xad\ntives": f"(the detec)Tj {replaced('-', chr(0xAD))} 0 -14 Td (tives)Tj",
    "the office\nwaited for the men to fol-\nlow": f"(the o)Tj {replaced('#', 'ffi')} (ce)Tj 0 -14 Td "
    f"{replaced('waited for the men to fol-', chr(0xAD))} 0 -14 Td (low)Tj",
}


@pytest.mark.parametrize("text", CASES)
def test_it_reads_as_it_looks(text):
    assert read(painted(CASES[text])) == text


@pytest.mark.parametrize(
    ("text", "core", "ending"),
    [
        ("Varnaby¹²", "Varnaby", Ending.NONE),
        ("1887.⁴,¹²", "1887", Ending.PERIOD),
        ("said³).", "said", Ending.PERIOD),
        ("¹Division", "Division", Ending.NONE),
        ("H₂O,", "H₂O", Ending.COMMA),
        ("¹²", "¹²", Ending.NONE),
    ],
)
def test_a_footnotes_mark_is_no_part_of_its_word(text, core, ending):
    assert (word_form(text).core, word_form(text).ending) == (core, ending)


def level(box, rise=0):
    return (box.x0 + 1, 82 + rise), (box.x1 - 1, 82 + rise)


def two_in_one_path(page, box):
    shape = page.new_shape()
    shape.draw_line(*level(box))
    shape.draw_line((50, 150), (90, 150))
    shape.finish(color=covers.RED, closePath=False)
    shape.commit()


STRIKES = {
    "line": lambda page, box: page.draw_line(*level(box), width=0.6),
    "line beneath": lambda page, box: page.draw_line(*level(box), width=0.6, overlay=False),
    "two lines": lambda page, box: [page.draw_line(*level(box, rise), width=0.4) for rise in (-1, 1)],
    "thin box": lambda page, box: covers.box_of(covers.RED)(page, (box.x0 + 1, 81.6, box.x1 - 1, 82.3)),
    "two in one path": two_in_one_path,
    "annotation": covers.annotated(pymupdf.Page.add_strikeout_annot),
}


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("strike", STRIKES)
def test_struck_words_are_shown_as_struck(strike, rotation):
    STRIKES[strike](page := covers.printed(), covers.place())
    page.set_rotation(rotation)
    struck = " ".join("".join(letter + STRUCK for letter in word) for word in covers.SECRET.split())
    assert read(page) == "\n".join(covers.LINES).replace(covers.SECRET, struck)


def test_a_grid_line_through_a_label_strikes_nothing():
    page = covers.printed(["Costs"])
    page.draw_line((20, 67), (400, 67))
    assert read(page) == "Costs"


def with_field(page, value, box=(118, 57, 200, 74), kind=pymupdf.PDF_WIDGET_TYPE_TEXT, **settings):
    field = pymupdf.Widget()
    for name, setting in {
        "field_type": kind,
        "field_name": "a",
        "rect": pymupdf.Rect(box),
        "field_value": value,
        **settings,
    }.items():
        setattr(field, name, setting)
    field.text_fontsize = 11
    page.add_widget(field)
    return page


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"fill_color": covers.WHITE, "border_color": covers.BLACK},
        {"kind": pymupdf.PDF_WIDGET_TYPE_COMBOBOX, "choice_values": ["Quillon", "Marigold"]},
    ],
)
def test_what_is_filled_in_stands_in_its_line(settings):
    page = covers.printed(["The tenant is"])
    page.insert_text((168, 70), "of this town", fontname="tiro", fontsize=12)
    assert read(with_field(page, "Marigold", (116, 57, 166, 74), **settings)) == "The tenant is Marigold of this town"


def test_a_field_without_an_appearance_is_read():
    page = with_field(covers.printed(["The tenant is"]), "Marigold")
    page.parent.xref_set_key(page.first_widget.xref, "AP", "null")
    assert read(page) == "The tenant is Marigold"


def test_a_field_that_is_hidden_or_covered_is_not_read():
    assert read(with_field(covers.printed(["The tenant is"]), "Marigold", field_display=1)) == "The tenant is"
    page = with_field(covers.printed(["The tenant is"]), "Marigold", fill_color=covers.WHITE)
    covers.COVERS["black square annotation"](page, pymupdf.Rect(118, 58, 170, 73))
    assert read(page) == f"The tenant is {GAP}"


def test_what_a_typewriter_tool_wrote_is_read_and_a_comment_is_not():
    page = covers.printed(["The tenant is"])
    typed = page.add_freetext_annot((118, 61, 200, 76), "Marigold", fontsize=11)
    page.parent.xref_set_key(typed.xref, "IT", "/FreeTextTypeWriter")
    page.add_freetext_annot((118, 120, 200, 136), "Check this", fontsize=11)
    assert read(page) == "The tenant is Marigold"
