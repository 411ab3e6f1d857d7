"""A PDF's own page labels and bookmarks, however oddly they are written."""

import pymupdf
import pytest
from PIL import Image

from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source


def blank(pages=4):
    document = pymupdf.open()
    for _ in range(pages):
        document.new_page()
    return document


def labelled(tree):
    document = blank()
    document.update_object(xref := document.get_new_xref(), tree.replace("SELF", f"{xref} 0 R"))
    document.xref_set_key(document.pdf_catalog(), "PageLabels", f"{xref} 0 R")
    return document


TREES = {
    "<</Nums[0<</S/r/St 8>>2<</S/D/St 117>>]>>": ("viii", "ix", "117", "118"),
    "<</Nums[0<</P(Cover)>>1<</S/A/St 26>>3<</S/R/St 1994/P<FEFF00C4002D>>>]>>": ("Cover", "Z", "AA", "Ä-MCMXCIV"),
    "<</Kids[<</Nums[3<</S/a>>]>><</Kids[<</Nums[1<</S/D>>]>>]>>]>>": (None, "1", "2", "a"),
    "<</Kids[SELF]/Nums[2<</S/D/St -5>>0<</S/R/St 2000000000>>9<</S/D>>]>>": ("2000000000", "2000000001", "1", "2"),
    "<</Nums[0<</S/D/P(a\\r\\nb\\000)>>(x)<</S/r>>1 null 2<<>>3]>>": ("a b1", "a b2", None, None),
    "<</Nums[0<</S/Odd>>]>>": (),
    "[1 2]": (),
}


@pytest.mark.parametrize("tree", TREES)
def test_page_labels(tree, tmp_path):
    labelled(tree).save(tmp_path / "a.pdf")
    with open_source(Source((tmp_path / "a.pdf",))) as file:
        assert file.labels == TREES[tree]


def test_bookmarks_that_lead_to_a_page_are_kept(tmp_path):
    document = blank()
    document.set_toc([[1, "One\r", 1], [2, "Named", 1], [2, "Elsewhere", 1], [2, "Nowhere", 1], [1, "Last", 4]])
    document.xref_set_key(document.pdf_catalog(), "Dests", f"<</three[{document.page_xref(2)} 0 R/Fit]>>")
    actions = ("<</S/GoTo/D/three>>", "<</S/GoToR/F(b.pdf)/D[0/Fit]>>", "<</S/GoTo/D/none>>")
    for xref, action in zip(document.get_outline_xrefs()[1:], actions, strict=False):
        document.xref_set_key(xref, "A", action)
    document.save(tmp_path / "a.pdf")
    with open_source(Source((tmp_path / "a.pdf",))) as file:
        assert file.bookmarks == ((1, "One", 0), (2, "Named", 2), (1, "Last", 3))


def test_an_outline_that_loops_does_not_cost_the_document(tmp_path):
    document = blank()
    document.set_toc([[1, "One", 1], [1, "Two", 2]])
    first, second = document.get_outline_xrefs()
    document.xref_set_key(second, "Next", f"{first} 0 R")
    document.save(tmp_path / "a.pdf")
    with open_source(Source((tmp_path / "a.pdf",))) as file:
        assert (len(file.sizes), file.bookmarks) == (4, ())


def test_joined_files_keep_their_labels_and_bookmarks(tmp_path):
    paths = tmp_path / "1.png", tmp_path / "2.pdf"
    Image.new("1", (9, 9)).save(paths[0])
    document = labelled("<</Nums[0<</S/r>>]>>")
    document.set_toc([[1, "Two", 2]])
    document.save(paths[1])
    with open_source(Source(paths)) as file:
        assert (file.labels, file.bookmarks) == ((None, "i", "ii", "iii", "iv"), ((1, "Two", 2),))
