from dataclasses import replace

import pytest

from docsum_gui.core.part_names import short_name
from docsum_gui.sheet.content import passages
from docsum_gui.sheet.passages import PassageKind

FILE = "NORTH QUAY TRUST, PETITIONER v. HARBOUR BOARD ET AL.: Opinion of the Court"


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("North Quay Trust v. Harbour Board: Syllabus", "Syllabus"),
        ("South Mills Ltd v. Harbour Board: Order", "South Mills Ltd v. Harbour Board: Order"),
        ("The Court: its history", "The Court: its history"),
        ("North Quay Trust v. Harbour Board", "North Quay Trust v. Harbour Board"),
    ],
)
def test_only_the_files_own_caption_is_left_off_a_parts_name(name, short):
    assert short_name(name, FILE) == short


def test_an_overview_does_not_repeat_the_caption_over_each_part(of_bundle):
    document = of_bundle.document
    *caption, last = (document.words.text[row] for row in document.title)
    first = replace(document.parts[0], name=f"{' '.join(caption)}: {last}")
    document = replace(document, name=" ".join(caption), parts=(first, document.parts[1]))
    titles = [one for one in passages(replace(of_bundle, document=document)) if one.kind is PassageKind.PART]
    assert [title.spans[0] for title in titles] == [(document.title[-1],), tuple(document.parts[1].title)]
