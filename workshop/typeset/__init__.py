"""A typesetter and a scanner whose truth is known, for the tests and for fitting the models.

    printed = typeset(invent_article(seed=1), Design(columns=3))     # one fixed design
    printed = random_article(Path("article.md"), seed=1, pages=4)    # any genre and design
    scanned = scan(printed, "photocopy")
    scanned.truth.save(scanned.save(Path("article.tif")))

An article and a design become words (tokens), lines (lines, displays), one long column (galley), pages (front, paging),
a PDF (printing) and at last page images (scanner). Random designs come from genres and styles, and the random dress of
an article from furnishing, editing, interleaving, filler and pictures.
"""

from workshop.typeset.article import (
    Article,
    Figure,
    Formula,
    Heading,
    Paragraph,
    PullQuote,
    SideBox,
    Table,
    read_article,
)
from workshop.typeset.design import A4, LETTER, Design, Margins, Style
from workshop.typeset.faces import BUILT_IN, COURIER, HELVETICA, TIMES, Family, all_families
from workshop.typeset.furnishing import furnish
from workshop.typeset.genres import random_design
from workshop.typeset.printing import Printed, typeset
from workshop.typeset.prose import invent_article
from workshop.typeset.scanner import SCANNERS, Scanned, Scanner, random_scanner, scan
from workshop.typeset.truth import Role, Truth, Word
from workshop.typeset.variety import random_article

__all__ = [
    "A4",
    "BUILT_IN",
    "COURIER",
    "HELVETICA",
    "LETTER",
    "SCANNERS",
    "TIMES",
    "Article",
    "Design",
    "Family",
    "Figure",
    "Formula",
    "Heading",
    "Margins",
    "Paragraph",
    "Printed",
    "PullQuote",
    "Role",
    "Scanned",
    "Scanner",
    "SideBox",
    "Style",
    "Table",
    "Truth",
    "Word",
    "all_families",
    "furnish",
    "invent_article",
    "random_article",
    "random_design",
    "random_scanner",
    "read_article",
    "scan",
    "typeset",
]
