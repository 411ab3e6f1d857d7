"""Which journal articles stay out of all fitting, so that figures on them say how unseen layouts fare."""

from pathlib import Path

# Every third publisher in the order of their DOI prefixes: 11 of the 31 articles.
HELD_OUT_PREFIXES = ("10-1016-", "10-1093-", "10-1186-", "10-1590-", "10-3390-", "4575751")


def is_held_out(article: Path) -> bool:
    return article.name.startswith(HELD_OUT_PREFIXES)
