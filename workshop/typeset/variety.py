"""One call for a whole document in a random genre, design and dress."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from workshop.typeset.article import Article, read_article, shortened
from workshop.typeset.design import Design
from workshop.typeset.dice import Genre, random_genre
from workshop.typeset.faces import BUILT_IN, Family
from workshop.typeset.furnishing import furnish
from workshop.typeset.genres import random_design
from workshop.typeset.printing import Printed, make_pages, print_pages, typeset
from workshop.typeset.prose import invent_article

WORD_WIDTH = 5.7  # widths of an x, with its space
BODY_SHARE = 0.62  # of the pages; the rest is front matter, displays and references
ATTEMPTS = 5  # at a length that fits, before the last pages are cut off


def random_article(
    source: Path | Article | None,
    seed: int,
    pages: int | None = None,
    families: Sequence[Family] = BUILT_IN,
    genre: Genre | None = None,
    **changes: Any,
) -> Printed:
    """Typeset a Markdown file, an article, or generated prose if None. `changes` override fields of the design.

    With `pages`, paragraphs are dropped until it fits that many, back matter included. A book may instead be an excerpt
    that starts and ends in mid-sentence.
    """
    article = read_article(source) if isinstance(source, Path) else source or invent_article(seed, 12 * (pages or 3))
    genre = genre or random_genre(seed)
    design = replace(random_design(seed, families, genre), **changes)
    if pages is None:
        return typeset(furnish(article, seed, genre), design)
    is_excerpt = genre == "book" and Random(f"excerpt {seed}").random() < 0.6
    words = words_on_a_page(design) * (pages + 3 if is_excerpt else pages * BODY_SHARE)
    for _ in range(ATTEMPTS):
        dressed = furnish(shortened(article, int(words)), seed, genre)
        made = make_pages(dressed, design)
        if is_excerpt or len(made) <= pages:
            break
        words *= 0.9 * pages / len(made)
    first = int(is_excerpt and len(made) > 1)
    return print_pages(made[first : first + pages], dressed, design)


def words_on_a_page(design: Design) -> float:
    body = design.body
    word = WORD_WIDTH * body.family.face().shape("x", 0, False).advance * body.size
    return design.columns * design.column_width / word * design.height / body.pitch
