"""Names for parts that stand in a list under their file's title."""

import re

LEAST_SHARED = 0.8  # of a caption's words, since each opinion prints the parties a little otherwise
FEWEST_WORDS = 3  # in a caption; "Chapter 1:" is none


def short_name(name: str, file_title: str | None) -> str:
    """A part's name without the caption that it shares with the file: "A v. B: Dissent" gives "Dissent"."""
    caption, _, rest = name.partition(": ")
    own, shared = _words(caption), _words(file_title or "")
    repeats = len(own) >= FEWEST_WORDS and len(own & shared) >= LEAST_SHARED * len(own)
    return rest if rest and repeats else name


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
