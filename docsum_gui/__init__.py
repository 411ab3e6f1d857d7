"""Summarize scanned documents from their page images, without OCR.

    summary = docsum_gui.analyze("scan.pdf")
    for sentence in summary.best(3):
        print(sentence.rank, sentence.page, sentence.boxes)
    summary.write_sheet("scan.summary.pdf")

The names in `__all__` are a promise; every submodule is private.
"""

import logging
from typing import TYPE_CHECKING, Any

from docsum_gui.core.errors import DocsumError

if TYPE_CHECKING:
    from docsum_gui.api import KeySentence, SearchHit, Summary, analyze

__all__ = ["DocsumError", "KeySentence", "SearchHit", "Summary", "analyze"]
__version__ = "0.1.0"

logging.getLogger(__name__).addHandler(logging.NullHandler())  # a program that uses the library sets up its own log


def __getattr__(name: str) -> Any:
    """Load the library on first use, since every worker imports this package and few need it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from docsum_gui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
