"""The sections of one text are no stories of a newsletter."""

import pytest

from docsum_gui.structure.build import build_document
from tests.structure.reading import printed

DATELINE = "Volume 3, Number 2    March 1987"


def parts(title, size, line, headlines):
    text = [item for n, name in enumerate(headlines) for item in ((name, 54, 170 + 140 * n, 14), (190 + 140 * n, 9, n))]
    return len(build_document(printed([(title, None, 90, size), (line, None, 125, 10), *text])).parts)


NAMES = ("Ferry Fares Rise", "New Weir Opened", "Harbour Board Meets")


def test_a_masthead_and_a_dateline_make_an_issue():
    assert parts("The Courier", 36, DATELINE, NAMES) == 4


@pytest.mark.parametrize(
    ("title", "size", "line", "headlines"),
    [
        ("Black Tuesday", 36, "Ada Reed", NAMES),
        ("Tidal Weirs", 24, DATELINE, NAMES),
        ("Tidal Weirs", 36, DATELINE, [f"{n}. {name}" for n, name in enumerate(NAMES, 1)]),
    ],
    ids=["a weekday in the title", "a journal's banner", "numbered sections"],
)
def test_an_article_under_a_large_title_is_one_part(title, size, line, headlines):
    assert parts(title, size, line, headlines) == 1
