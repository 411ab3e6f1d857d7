"""Hands the selected words to the clipboard and the screen reader. All text comes from `core.quoting.quotation`."""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from docsum_gui.app.background import Tasks
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.document import Span
from docsum_gui.core.metadata import Reference, locator
from docsum_gui.core.quoting.quotation import QuotedWord, quotations
from docsum_gui.core.words import GAP
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.passages import PassageKind, passage_of
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import announce, counted, delayed
from docsum_gui.ui.dialogs.details import ask_language
from docsum_gui.ui.dialogs.messages import confirm
from docsum_gui.ui.images import to_image
from docsum_gui.ui.selection import Selection

MAX_NAMED = 6  # doubtful words; more are only counted
MAX_SPOKEN = 200  # words; a longer selection is only counted
MAX_PICTURED = 1500  # words, which make a picture as tall as three pages
SPEAK_MS = 150  # of rest, so that a drag is spoken once


class Quoting(CommandSet):
    def _bind(self, do: Commands, selection: Selection) -> None:
        self._waiting: Callable[[], None] | None = None  # a copy that was asked for before the words were spelled
        self._citing = Tasks(self._application.background)
        do.copy.bind(lambda: self._copy([selection.span]), when=lambda: selection.has_words)
        do.copy_cited.bind(lambda: self._copy([selection.span], cited=True), when=lambda: selection.has_words)
        do.copy_picture.bind(self._copy_picture, when=lambda: selection.has_words)
        do.copy_summary.bind(self._copy_summary, when=lambda: selection.chosen)
        do.tesseract.bind(
            lambda: ask_language(self._viewer.window(), self._application, self._session),
            when=lambda: selection.document and selection.document.layout.route == "image",
        )
        selection.changed.connect(delayed(self, SPEAK_MS, self._speak).start)
        selection.text_changed.connect(self._go_on)
        selection.document_changed.connect(self._give_up)
        QGuiApplication.clipboard().dataChanged.connect(self._leave_clipboard)

    def _copy_summary(self) -> None:
        self._copy([self._document.sentences[index].words for index in self._selection.chosen], cited=True)

    def _copy(self, spans: Sequence[Span], cited: bool = False) -> None:
        session, document = self._session, self._document
        if is_being_spelled(session):
            self._waiting = partial(self._copy, spans, cited)
            session.text.hurry()
            self._status.tell("The words are still being spelled. They will be copied as soon as that is done.")
            return
        quoted = quotations(document, spans, session.text.transcript)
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

        if not cited:
            return copy("\n\n".join(quotation.text for quotation in quoted))
        cites = [((session.reference(span), session.source.name), locator(document, span)) for span in spans]
        texts, style = [quotation.text for quotation in quoted], self._application.settings.options.style
        self._citing.on_thread(_cited, style, texts, cites, note, done=lambda both: copy(*both))

    def _copy_picture(self) -> None:
        def copy(pixels: Pixels) -> None:
            QGuiApplication.clipboard().setImage(to_image(pixels))
            self._status.tell(f"Copied a picture of {counted(len(span), 'word')}")

        span = self._selection.span
        if len(span) > MAX_PICTURED:
            self._status.tell(f"Nothing was copied: a picture holds at most {MAX_PICTURED:,} words.")
        else:
            self._session.word_images.picture(passage_of(PassageKind.SENTENCE, self._document, [span], None), copy)

    def _go_on(self) -> None:
        if self._waiting and self._selection.document and not is_being_spelled(self._session):
            copy, self._waiting = self._waiting, None
            copy()

    def _give_up(self) -> None:
        self._waiting = None

    def _leave_clipboard(self) -> None:
        """What has been copied since must not be replaced by a copy that is still under way."""
        self._give_up()
        self._citing.cancel()

    def _speak(self) -> None:
        session, span = self._selection.session, self._selection.span
        text = spoken(session, [span]) if session and 0 < len(span) <= MAX_SPOKEN else ""
        text = text or f"{counted(len(span), 'word')} selected" * bool(len(span))
        if text != self._viewer.accessibleDescription():
            self._viewer.setAccessibleDescription(text)
            if text and self._viewer.hasFocus():
                announce(self._viewer, text)


def _cited(
    style: str, texts: Sequence[str], cites: Sequence[tuple[tuple[Reference, str], str]], note: str
) -> tuple[str, str]:
    """Quotations with their citations, and then the references: as plain text and as HTML. It runs on a thread."""
    from docsum_gui.export.citations import Citations, plain

    citations = Citations(style, [reference for reference, _ in cites])
    paragraphs = [f"“{html.escape(text)}” {citations.cite(*cite)}" for text, cite in zip(texts, cites, strict=True)]
    paragraphs += [*citations.listed(), *[f"[{html.escape(note)}]"] * bool(note)]
    return "\n\n".join(map(plain, paragraphs)), "".join(f'<p dir="auto">{paragraph}</p>' for paragraph in paragraphs)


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
