"""What the window has its workers do. Imports stand inside, so that the window's process loads no decoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docsum_gui.app.office import Memo
from docsum_gui.app.study import Study, make_study
from docsum_gui.export.kinds import ExportKind
from docsum_gui.jobs import steps
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.model.errors import UnreadableFile
from docsum_gui.model.layout import Layout
from docsum_gui.model.marks import Marks
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import FileVersion, Source, content_hash
from docsum_gui.sheet.content import Passage, passages, title_passage
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.reflow import set_words
from docsum_gui.sheet.word_images import SheetImages
from docsum_gui.store.records import Settings
from docsum_gui.summary.models import load_model

BATCH = 40  # passages: an article's whole sheet, but a book's first ones do not wait for its table of contents
TITLE_MEASURE = 340.0  # points, about 42 letters
TITLE_SCALE = 1.6  # pixels a point: sharp in a list on a dense screen
TITLE_WORDS = 18  # about three lines


@dataclass(frozen=True)
class Glance:
    """What a folder's list shows of a document. For want of a title, it shows the first words."""

    title_picture: Pixels | None
    title: str  # empty on the image route
    warnings: tuple[str, ...]


def warm_up() -> None:
    steps.warm_up()
    import numpy.ma  # noqa: F401 - NumPy would load it during the first median

    import docsum_gui.sheet.cutting
    import docsum_gui.structure.build  # noqa: F401

    load_model()


def first_study(marks: Marks, model: str | Path, analysis: Analysis) -> tuple[str | None, Study]:
    return analysis.content_hash, make_study(analysis.layout, marks, model)


def foresee(settings: Settings, model: str | Path, analysis: Analysis) -> tuple[str | None, Memo]:
    """A document as it will first be shown, with its sheet."""
    from docsum_gui.sheet.cutting import cut

    study = make_study(analysis.layout, frozenset(), model)
    extract = Extract.of(analysis.source, study.document, study.ranking, study.choose(frozenset(), settings.length))
    sheet = passages(extract, settings.figures)[:BATCH]
    return analysis.content_hash, Memo(study, cut(analysis.source, study.document.layout, sheet, Options()))


def cut_unchanged(source: Source, version: FileVersion, layout: Layout, wanted: Sequence[Passage]) -> SheetImages:
    """Boxes found in one file must never be cut from another that has taken its name."""
    from docsum_gui.sheet.cutting import cut

    source.check_unchanged(version)
    return cut(source, layout, wanted, Options())


def glance(analysis: Analysis) -> Glance:
    from docsum_gui.sheet.cutting import cut

    document = analysis.document
    whole = title_passage(analysis.source.name, document)
    spans = whole.spans or [tuple(sentence.words.tolist()) for sentence in document.sentences[:1]]
    if not spans:
        return Glance(None, "", document.warnings)
    passage = Passage(whole.kind, (spans[0][:TITLE_WORDS],))
    clipping = cut(analysis.source, document.layout, [passage], Options())[passage]
    return Glance(set_words(passage, clipping, TITLE_MEASURE).render(TITLE_SCALE), clipping.text, document.warnings)


def prepare_open(kind: ExportKind, options: Options, extract: Extract, version: FileVersion) -> Any:
    extract.source.check_unchanged(version)
    return kind.prepare(extract, options)


def prepare_closed(
    kind: ExportKind, options: Options, marks: Marks, length: int, model: str | Path, analysis: Analysis
) -> Any:
    """A document as it would look if it were opened."""
    study = make_study(analysis.layout, marks, model)
    return kind.prepare(
        Extract.of(analysis.source, study.document, study.ranking, study.choose(marks, length)), options
    )


def identify(source: Source) -> tuple[FileVersion, str]:
    """With the content hash. This reads the whole file, so it is not for the window's thread."""
    return source.version(), content_hash(source)


def staleness(source: Source, version: FileVersion) -> str | None:
    try:
        return None if source.version() == version else f"{source.name} has changed since it was opened."
    except UnreadableFile:
        return f"{source.name} has been moved or deleted since it was opened."
