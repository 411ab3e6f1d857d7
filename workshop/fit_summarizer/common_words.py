"""Lists the common words, which tell a compound's own hyphen from one that only breaks a word."""

import re
import textwrap
from collections import Counter
from pathlib import Path

import pyphen

from docsum_gui.core.quoting.hyphenation import COMPOUND, WORD, Hyphenation

MIN_DOCUMENTS = 3  # a word in fewer is a name or a misprint
HELD_OUT_EVERY = 10
BROKEN_EVERY = 40  # words; about one line in four ends in a hyphen


def count_words(paths: list[Path], output: Path) -> None:
    """Every tenth document is left out, and the rule is tried on those."""
    texts = [path.read_text("utf-8") for path in paths]
    words = common([text for number, text in enumerate(texts) if number % HELD_OUT_EVERY])
    output.write_text(textwrap.fill(" ".join(words), 120, break_on_hyphens=False) + "\n", "utf-8")
    right, tried = Counter(), Counter()
    for text in texts[::HELD_OUT_EVERY]:
        for own, judged in trials(text.split()):
            right[own] += own == judged
            tried[own] += 1
    for own, name in ((True, "compounds keep their hyphen"), (False, "broken words lose it")):
        print(f"{100 * right[own] / tried[own]:.1f}% of {tried[own]} {name}")


def common(texts: list[str]) -> list[str]:
    """The frequent words. A compound is listed only where it is commoner than the same letters set solid."""
    counts: Counter[str] = Counter()
    for text in map(str.lower, texts):
        counts.update({*WORD.findall(text), *COMPOUND.findall(text)})
    frequent = (word for word, count in counts.items() if count >= MIN_DOCUMENTS and re.fullmatch(r"[a-z-]{3,}", word))
    return sorted(word for word in frequent if "-" not in word or counts[word] > counts[word.replace("-", "")])


def trials(words: list[str]) -> list[tuple[bool, bool]]:
    """Break some words as a printer would. For each: is the hyphen its own, and is it judged to be?"""
    syllables, breaks = pyphen.Pyphen(lang="en_US", left=2, right=3), []
    for place in range(0, len(words), BROKEN_EVERY):
        head, own, tail = words[place].partition("-")
        if not own and (letters := re.fullmatch(r"([^\W\d_]+)[.,]?", head)):
            head, tail = next(syllables.iterate(letters[1]), (head, ""))
        if head and tail:
            words[place] = f"{head}- {tail}"
            breaks.append((bool(own), f"{head}-", tail))
    hyphenation = Hyphenation(words)
    return [(own, hyphenation.keeps_hyphen(head, tail)) for own, head, tail in breaks]
