"""Hands the selected words to the clipboard and the screen reader. All text comes from `core.quoting.quotation`."""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.document import Span
from docsum_gui.core.metadata import Reference, locator
from docsum_gui.core.quoting.quotation import QuotedWord, quotations
from docsum_gui.core.words import GAP
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.passages import PassageKind, passage_of
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import announce, counted
from docsum_gui.ui.dialogs.export import options_of
from docsum_gui.ui.dialogs.language import ask_language
from docsum_gui.ui.dialogs.messages import confirm
from docsum_gui.ui.images import to_image
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection

MAX_NAMED = 6  # doubtful words; more are only counted
MAX_SPOKEN = 200  # words; a longer selection is only counted
MAX_PICTURED = 1500  # words, which make a picture as tall as three pages
SPEAK_MS = 150  # of rest, so that a drag is spoken once


class Quoting(QObject):
    def __init__(
        self, application: Application, selection: Selection, pages: QWidget, status: Status, do: Commands
    ) -> None:
        super().__init__(status)
        self._application, self._selection, self._pages = application, selection, pages
        self._status, self._do = status, do
        self._waiting: Callable[[], None] | None = None  # a copy that was asked for before the words were spelled
        self._speech = QTimer(self, singleShot=True, interval=SPEAK_MS)
        self._speech.timeout.connect(self._speak)
        connect(
            {
                do.copy: lambda: self._copy([selection.span]),
                do.copy_cited: lambda: self._copy([selection.span], cited=True),
                do.copy_picture: self._copy_picture,
                do.copy_summary: self._copy_summary,
                do.tesseract: lambda: ask_language(status.window(), application, self._session),
            }
        )
        selection.changed.connect(self._speech.start)
        selection.changed.connect(self._update_commands)
        selection.picks_changed.connect(self._update_commands)
        selection.text_changed.connect(self._go_on)
        selection.document_changed.connect(self._give_up)
        QGuiApplication.clipboard().dataChanged.connect(self._give_up)  # what was copied since must not be replaced

    @property
    def _session(self) -> DocumentSession:
        assert self._selection.session, "the commands are disabled without one"
        return self._selection.session

    def _copy_summary(self) -> None:
        assert self._session.document
        self._copy([self._session.document.sentences[index].words for index in self._session.chosen], True)

    def _copy(self, spans: Sequence[Span], cited: bool = False) -> None:
        session = self._session
        document, transcript = session.document, session.text.transcript
        if is_being_spelled(session):
            self._waiting = partial(self._copy, spans, cited)
            session.text.hurry()
            self._status.tell("The words are still being spelled. They will be copied as soon as that is done.")
            return
        quoted = quotations(document, spans, transcript) if document else []
        words = [word for quotation in quoted for word in quotation.words if word.text != GAP]
        if not words:
            if trouble := text_trouble(session):
                confirm(self._status.window(), trouble, "Read with Tesseract…", self._do.tesseract.trigger)
            else:
                self._status.tell("Nothing was copied: there are no legible words there.")
            return
        note = caveat(session, words)

        def copy(text: str, rich: str = "") -> None:
            copied = QMimeData()
            copied.setText(text)
            if rich:
                copied.setHtml(rich)
            QGuiApplication.clipboard().setMimeData(copied)
            count = counted(len(words), "word")
            self._status.tell(f"Copied {count}{' with their citation' * cited}" + f". {note}" * bool(note))

        if not (cited and document):
            return copy("\n\n".join(quotation.text for quotation in quoted))
        cites = [((session.reference(span), session.source.name), locator(document, span)) for span in spans]
        texts, style = [quotation.text for quotation in quoted], options_of(self._application).style
        self._application.background.on_thread(_cited, style, texts, cites, note, done=lambda both: copy(*both))

    def _copy_picture(self) -> None:
        def copy(pixels: Pixels) -> None:
            QGuiApplication.clipboard().setImage(to_image(pixels))
            self._status.tell(f"Copied a picture of {counted(len(span), 'word')}")

        session, span = self._session, self._selection.span
        if len(span) > MAX_PICTURED:
            self._status.tell(f"Nothing was copied: a picture holds at most {MAX_PICTURED:,} words.")
        elif session.document:
            session.word_images.picture(passage_of(PassageKind.SENTENCE, session.document, [span], None), copy)

    def _go_on(self) -> None:
        if self._waiting and not is_being_spelled(self._session):
            copy, self._waiting = self._waiting, None
            copy()

    def _give_up(self) -> None:
        self._waiting = None

    def _speak(self) -> None:
        session, span = self._selection.session, self._selection.span
        text = spoken(session, [span]) if session and 0 < len(span) <= MAX_SPOKEN else ""
        text = text or f"{counted(len(span), 'word')} selected" * bool(len(span))
        if text != self._pages.accessibleDescription():
            self._pages.setAccessibleDescription(text)
            if text and self._pages.hasFocus():
                announce(self._pages, text)

    def _update_commands(self) -> None:
        do, selection = self._do, self._selection
        enable(selection.document and len(selection.span), do.copy, do.copy_cited, do.copy_picture)
        enable(selection.session and selection.session.chosen, do.copy_summary)
        enable(selection.document and selection.document.layout.route == "image", do.tesseract)


def _cited(
    style: str, texts: Sequence[str], cites: Sequence[tuple[tuple[Reference, str], str]], note: str
) -> tuple[str, str]:
    """Quotations with their citations, and then the references: as plain text and as HTML. It runs on a thread."""
    from docsum_gui.export.citations import Citations, plain

    citations = Citations(style, [reference for reference, _ in cites])
    paragraphs = [f"“{html.escape(text)}” {citations.cite(*cite)}" for text, cite in zip(texts, cites, strict=True)]
    paragraphs += [*citations.listed(), *[f"[{html.escape(note)}]"] * bool(note)]
    return "\n\n".join(map(plain, paragraphs)), "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def spoken(session: DocumentSession, spans: Sequence[Span], between: str = " ") -> str:
    """What a screen reader says for some words, with their caveat. It is empty until they are spelled."""
    document, transcript = session.document, session.text.transcript
    if not (document and transcript):
        return ""
    quoted = quotations(document, spans, transcript)
    words = [word for quotation in quoted for word in quotation.words]
    note = caveat(session, words) if any(word.doubtful for word in words) else ""
    return between.join(quotation.text for quotation in quoted) + f" ({note})" * bool(note)


def caveat(session: DocumentSession, words: Sequence[QuotedWord]) -> str:
    """Say that text was read by machine, and name its doubtful words. A document's own text needs no caveat."""
    if not (session.text.transcript and session.text.transcript.machine_read):
        return ""
    doubtful = list(dict.fromkeys(f"“{word.text}”" for word in words if word.doubtful))
    more = f" and {len(doubtful) - MAX_NAMED:,} more" * (len(doubtful) > MAX_NAMED)
    return "Read by machine" + f"; check {', '.join(doubtful[:MAX_NAMED])}{more}" * bool(doubtful)


def is_being_spelled(session: DocumentSession) -> bool:
    """Whether a scan's words are being read, for the first time or again by Tesseract."""
    return bool(session.text.progress and session.document and session.document.layout.route == "image")


def text_trouble(session: DocumentSession) -> str:
    """Why some or all of a document's words are not spelled, such as a script that docsum does not know."""
    text = session.text
    if is_being_spelled(session):
        return ""
    return str(text.error) if text.error else " ".join(text.transcript.warnings if text.transcript else ())
