"""Asks in which language Tesseract is to read a document."""

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.background import Priority
from docsum_gui.app.document_text import installed_languages
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.marking.marks import language_of
from docsum_gui.ui.controls import choice, label
from docsum_gui.ui.dialogs.messages import ask, complain

NOT_INSTALLED = "Tesseract is not installed. Install it, with its data for the document’s language."
OWN = "None: docsum’s own recognizer (Latin, Cyrillic, Greek)"
EXPLANATION = (
    "Tesseract reads the whole document, for search and copying. It is much slower than docsum, and plays no part in "
    "the summary. If a language is missing here, install Tesseract’s data for it."
)


def ask_language(parent: QWidget, application: Application, session: DocumentSession) -> None:
    def offer(languages: list[str]) -> None:
        if not languages:
            complain(parent, NOT_INSTALLED)
        if session.closed or not languages:
            return
        box = choice("Language", [OWN])
        for code in sorted(languages, key=_name):
            box.addItem(_name(code), code)
        box.setCurrentIndex(max(box.findData(language_of(session.marks) or application.settings.tesseract_language), 0))
        ask(
            parent, "Read with Tesseract", [label(EXPLANATION, wrap=True), box], "Read", lambda: read(box.currentData())
        )

    def read(language: str | None) -> None:
        session.edit.set_language(language)
        session.text.hurry()
        if language:
            application.change_settings(tesseract_language=language)

    application.background.run(installed_languages, done=offer, priority=Priority.WATCHED)


def _name(code: str) -> str:
    """Such as "German (deu)"."""
    language = QLocale.codeToLanguage(code.partition("_")[0])
    return code if language == QLocale.Language.AnyLanguage else f"{QLocale.languageToString(language)} ({code})"
