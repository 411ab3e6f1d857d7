"""Rebuilds models/short-forms.json and structure-short-forms.onnx, which tell inner periods from final ones.

    python -m workshop.fit_structure.short_forms CORPUS

CORPUS holds `pairs/` and `genres/`. No one has labelled their periods: counts over all of them do, much as in Punkt.
The classifier then learns to judge as well from one document, and without spellings. Titles are rare in the corpus, so
some are made up by shortening words. Every tenth document is left out of the fitting, and reported on.
"""

import argparse
import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.quoting.hyphenation import common_words
from docsum_gui.core.runtime import Network
from docsum_gui.core.words import NO_TERM, Bools, Words
from docsum_gui.pages.formats.shaping import ems
from docsum_gui.pages.formats.typesetting import BODY
from docsum_gui.pages.text.markup import X_HEIGHT
from docsum_gui.pages.text.terms import spelled_columns
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.structure.sentences.short_forms import DOTTED, SURE, candidates, period_features
from workshop.fit_structure.datasets import Dataset, dataset_of
from workshop.fit_structure.fitting import Recipe, fit
from workshop.fit_structure.variants import misread

MODELS = Path(__file__).parents[2] / "models"
RECIPE = Recipe((64,), 2, 8000, 0.02)
HELD_OUT_EVERY = 10
MIN_DOCUMENTS = 3  # that print a form with an inner period
MIN_SHARE = 0.3  # of its uses
NEVER_FINAL, SOMETIMES_FINAL = 1.0, 0.5  # as "Mr." and "e.g." are, and "p.m." and "Inc."
LONGEST_FORM = 8  # letters
EXCERPTS = (300, 1000, 3000, 6000)  # words; a short document shows few habits
TITLED = 0.25  # share of the names that get a title, in a document that is given any
INITIAL = re.compile(r"[A-Z](?:\.-?[A-Z])*")


@dataclass(frozen=True)
class Usage:
    """How a corpus uses its words."""

    openers: frozenset[str]  # those whose capital shows that a sentence begins
    names: frozenset[str]  # those that always have one
    forms: dict[str, float]

    @classmethod
    def of(cls, documents: list[list[str]]) -> "Usage":
        everywhere, inside = Counter[str](), Counter[str]()
        for tokens in documents:
            cores = [word_form(token).core for token in tokens]
            everywhere.update(cores)
            inside.update(core for before, core in zip(tokens, cores[1:], strict=False) if before[-1].islower())
        capitals = [word for word in everywhere if word[:1].isupper()]
        openers = frozenset(word for word in capitals if everywhere[word.lower()] > 12 * inside[word] + 1)
        names = frozenset(
            word for word in capitals if word.istitle() and len(word) > 3 and not everywhere[word.lower()]
        )
        inner, spread, closing = Counter[str](), Counter[str](), Counter[str]()
        for tokens in documents:
            own = [form for token in tokens if token[-1] in ",;:" and (form := _form(token[:-1]))]
            pairs = [(form, after) for token, after in pairwise(tokens) if (form := _form(token))]
            own += [form for form, after in pairs if after != "¶" and _goes_on(after, openers, inside)]
            inner.update(own)
            spread.update(set(own))
            closing.update(form for form, after in pairs if after == "¶")
        forms = {}
        for form in sorted(form for form in inner if spread[form] >= MIN_DOCUMENTS and len(form) <= LONGEST_FORM):
            share = inner[form] / max(everywhere[form], inner[form])
            if share >= MIN_SHARE:
                forms[form] = (
                    NEVER_FINAL if share > 0.9 and closing[form] < inner[form] / 500 - 0.03 else SOMETIMES_FINAL
                )
        return cls(openers, names, forms)

    def is_inner(self, token: str, after: str) -> bool:
        form, opens = _form(token), word_form(after).core in self.openers and _form(after) not in self.forms
        return self.forms.get(form) == NEVER_FINAL or (
            bool(form in self.forms or INITIAL.fullmatch(form)) and not opens
        )

    def is_unclear(self, token: str, after: str) -> bool:
        """Whether a period may be that of a short form too rare to be listed, as in "Pat. No. 5"."""
        form = _form(token)
        cited = after[0].isdigit() or after[0] == "§" or _form(after) in self.forms
        return after == "¶" or (cited and form.istitle() and len(form) < 7 and form not in self.forms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    documents = [_tokens(path) for folder in ("pairs", "genres") for path in sorted((corpus / folder).rglob("*.md"))]
    documents = [tokens for tokens in documents if len(tokens) > EXCERPTS[0]]
    usage, rng = Usage.of(documents), np.random.default_rng(0)
    (MODELS / "short-forms.json").write_text(json.dumps(usage.forms, indent=0, ensure_ascii=False) + "\n", "utf-8")
    made = {spelled: [_dataset(tokens, usage, spelled, rng) for tokens in documents] for spelled in (True, False)}
    learned = [own for every in made.values() for number, own in enumerate(every) if number % HELD_OUT_EVERY]
    fit(learned, RECIPE, path := MODELS / "structure-short-forms.onnx")
    for spelled, every in made.items():
        inputs, inner = (np.concatenate([own[part] for own in every[::HELD_OUT_EVERY]]) for part in (1, 2))
        judged = Network(path.read_bytes())(np.ascontiguousarray(inputs.T, np.float32))[0][:, 1] > SURE
        found, kept = judged[inner > 0].mean(), 1 - judged[inner == 0].mean()
        print(
            f"{'text' if spelled else 'scan'}: {found:.1%} of {inner.sum()} inner periods, {kept:.1%} of the final ones"
        )


def _tokens(path: Path) -> list[str]:
    """The words of its paragraphs, with a pilcrow after each."""
    lines = path.read_text("utf-8").partition("## References")[0].splitlines()
    return [token for line in lines if line.endswith(".") for token in (*line.replace("*", "").split(), "¶")]


def _form(token: str) -> str:
    return match[1].replace("’", "'") if (match := DOTTED.fullmatch(token)) else ""


def _goes_on(after: str, openers: frozenset[str], inside: Counter[str]) -> bool:
    """Whether the word after a period is no sign of a new sentence."""
    core = word_form(after).core
    return not core[:1].isupper() or (core not in openers and inside[core] > 0)


def _dataset(tokens: list[str], usage: Usage, spelled: bool, rng: np.random.Generator) -> Dataset:
    """The periods of an excerpt, as a text layer gives them or else as a scan does."""
    length = rng.choice(EXCERPTS)
    tokens = tokens[(start := rng.integers(max(len(tokens) - length, 1))) : start + length]
    texts, inner, known = _with_titles(tokens, usage, TITLED * (rng.random() < 0.5), rng)
    words = _words(texts, spelled, rng)
    rows, listed = np.arange(len(words)), {form: share for form, share in usage.forms.items() if rng.random() > 0.1}
    places = candidates(words, rows)
    places = places[known[places]] if known[places].any() else places[:0]

    def spelling(row: int) -> str:
        unit = texts[row - 1][0].isdigit() and texts[row][0].islower() and len(texts[row]) < 6
        return texts[row] if spelled or rng.random() < (0.85 if unit else 0.05) else ""

    features = period_features(words, rows, np.append(places, 0), spelling, listed)
    return dataset_of(features, inner[np.append(places, 0)].astype(int), np.append(np.ones(len(places)), 0))


def _with_titles(
    tokens: list[str], usage: Usage, share: float, rng: np.random.Generator
) -> tuple[list[str], Bools, Bools]:
    """The tokens with titles or units before some names; which periods are inner; and which are clear."""
    words = _long_words()
    titles = [_shortened(words[rng.integers(len(words))], rng) for _ in range(rng.integers(1, 30))]
    units = [form for form in usage.forms if form.islower() and len(form) < 5]
    placed: list[tuple[str, bool, bool]] = []
    for before, token, after in zip(["¶", *tokens], tokens, tokens[1:], strict=False):
        if (
            word_form(token).core in usage.names
            and not before[0].isupper()
            and token[0].isupper()
            and rng.random() < share
        ):
            added = [
                titles[rng.integers(len(titles))],
                *(f"{chr(rng.integers(65, 88))}." for _ in range(rng.choice(3, p=(0.7, 0.2, 0.1)))),
            ]
            if rng.random() < 0.15:
                placed.append((str(rng.integers(1, 13)), False, False))
                added = [f"{rng.choice(units)}."]
            placed += [("the", False, False)] * (before[-1].islower() and added[0][0].isupper() and rng.random() < 0.2)
            placed += [(form, True, True) for form in added]
        if token != "¶":
            placed.append((token, usage.is_inner(token, after), not usage.is_unclear(token, after)))
    texts, inner, known = zip(*placed, strict=True)
    return list(texts), np.array(inner), np.array(known)


@cache
def _long_words() -> list[str]:
    return sorted(word for word in common_words() if len(word) > 6 and word.isalpha())


def _shortened(word: str, rng: np.random.Generator) -> str:
    """As titles are: to its first letters, or to some of its consonants."""
    kept = word if rng.random() < 0.6 else word[0] + re.sub("[aeiouy]", "", word[1:])
    return kept[: rng.choice([2, 3, 3, 4, 4])].capitalize().rstrip("aeiou") + "."


def _words(texts: list[str], spelled: bool, rng: np.random.Generator) -> Words:
    """The columns that the classifier reads. A scan's terms keep their case, and it loses some marks and cues."""
    none, cores = np.zeros(len(texts), bool), [word_form(text).core for text in texts]
    widths = np.array([ems(core, BODY.font) for core in cores]) / X_HEIGHT
    if rng.random() < 0.15:
        widths = 1.4 * np.array(list(map(len, cores)))  # a typewriter's
    core = np.column_stack([none, widths * rng.uniform(0.85, 1.1)])
    marks = [ems(text[text.rfind(own) + len(own) :], BODY.font) for text, own in zip(texts, cores, strict=True)]
    after = np.array(marks) / X_HEIGHT * rng.uniform(0.7, 1.5) + rng.normal(0, 0.12, len(texts))
    box = np.column_stack([none, none, core[:, 1] + after, none])
    words = replace(
        Words.none(), leaf=none, box=box, core=core, size=1.0 + none, **spelled_columns(texts, none)._asdict()
    )
    if spelled:
        return words
    prints = np.unique(cores, return_inverse=True)[1] * 2 + (rng.random(len(texts)) < rng.uniform(0, 0.3))
    lost = rng.random(len(texts)) < np.where(words.cue == Cue.ABBREVIATION, 0.4, 0.15) * rng.uniform(0, 2)
    term = np.where(words.term == NO_TERM, NO_TERM, prints)
    words = replace(words, term=term, cue=words.cue * ~lost, size=rng.lognormal(0, 0.05, len(texts)))
    return misread(words, rng.uniform(0, 0.7), rng)


if __name__ == "__main__":
    main()
