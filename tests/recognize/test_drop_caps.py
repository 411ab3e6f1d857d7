import pymupdf
import pytest

import docsum_gui.api as docsum

PROSE = "and nobody in the town had thought that she would ever be raised from the mud."
OPENINGS = {"M": "arigold", "W": "HENEVER", "A": "ship"}


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    page = pymupdf.open().new_page()
    for number, (cap, rest) in enumerate(OPENINGS.items()):
        top, indent = 100 + 110 * number, pymupdf.get_text_length(cap, "tiro", 42) + 4
        page.insert_text((72, top + 16), cap, fontsize=42, fontname="tiro")
        for line, text in enumerate([f"{rest} sank in the eastern channel of the harbour in the last winter,", PROSE]):
            page.insert_text((72 + indent, top + 16 * line), text, fontsize=12, fontname="tiro")
        for line in (2, 3, 4):
            text = "The board sent for divers, who came in the spring and worked until the autumn gales."
            page.insert_text((72, top + 16 * line), text, fontsize=12, fontname="tiro")
    page.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY).save(path := tmp_path_factory.mktemp("caps") / "caps.png")
    return path


def test_a_drop_cap_is_part_of_its_word_unless_it_is_one_itself(scan):
    lines = docsum.analyze(scan).page_texts()[0].splitlines()
    assert [line.partition(" sank")[0] for line in lines if "sank" in line] == ["Marigold", "WHENEVER", "A ship"]
