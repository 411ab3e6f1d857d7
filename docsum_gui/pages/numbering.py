"""Pages as a message names them."""

from collections.abc import Iterable


def name_pages(pages: Iterable[int]) -> str:
    """Name pages from 1, as a reader counts: 1, 4, 5 and 6 give "pages 2, 5-7"."""
    members = set(pages)
    firsts = sorted(page + 1 for page in members if page - 1 not in members)
    lasts = sorted(page + 1 for page in members if page + 1 not in members)
    runs = [str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True)]
    return f"page{'s' * (len(members) > 1)} {', '.join(runs)}"
