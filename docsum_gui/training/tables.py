"""An evaluation as the papers' tables, in plain text."""

from collections.abc import Sequence

from docsum_gui.training.alignment import MatchKind
from docsum_gui.training.evaluation import Evaluation
from docsum_gui.training.measures import SIZES

Row = Sequence[str | float]  # a float is a share

LEGEND = """summary: direct matches that are picked, when just that many sentences are picked.
at a quarter: the same, when a quarter of the document is picked.
strict: all the human sentences, matchable or not, when that many are picked; a join counts only if all of it is.
ROUGE-2: F1 of word pairs, for an extract as long as the human summary, or of 250 words."""


def tables(evaluation: Evaluation) -> str:
    scores, human = evaluation.scores, evaluation.matches.total()
    kinds = [(kind.value, f"{evaluation.matches[kind]:,}", evaluation.matches[kind] / human) for kind in MatchKind]
    models = [(one.name, one.summary, one.summary_at_quarter, one.strict, one.rouge_2) for one in scores]
    curve: list[Row] = [(f"{size:.0%}", *(dict(one.curve)[size] for one in scores)) for size in SIZES]
    parts = [
        _scope(evaluation),
        _table("Kinds of match", ("kind", "sentences", "share"), [*kinds, ("all", f"{human:,}", 1.0)]),
        _table("Models", ("model", "summary", "at a quarter", "strict", "ROUGE-2"), models) + "\n\n" + LEGEND,
        *(
            _table(
                f"Features of {kind}",
                ("feature", "alone", "added best first"),
                [(row.feature, row.alone, row.added) for row in rows],
            )
            for kind, rows in evaluation.contributions.items()
        ),
        _table("Direct matches picked, by summary size", ("of the document", *(one.name for one in scores)), curve),
    ]
    return "\n\n".join(parts)


def _scope(evaluation: Evaluation) -> str:
    unit = f"{evaluation.groups:,} groups" if evaluation.groups > 1 else "document"
    scope = f"{evaluation.documents:,} documents, cross-validated in {evaluation.folds} folds by {unit}."
    hidden = "\nSpellings are hidden, as on pixels, so kupiec has no fixed-phrase or uppercase feature."
    return scope + (hidden if evaluation.route == "image" else "")


def _table(title: str, header: Sequence[str], rows: Sequence[Row]) -> str:
    cells = [header, *([cell if isinstance(cell, str) else f"{cell:.1%}" for cell in row] for row in rows)]
    first, *rest = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ("   ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]) for row in cells)
    return "\n  ".join([title, *lines])
