"""Summarize scanned documents from their page images, without OCR.

    summary = docsum_gui.analyze("scan.pdf")
    for sentence in summary.best(3):
        print(sentence.rank, sentence.page, sentence.boxes)
    summary.write_sheet("scan.summary.pdf")

The names in `__all__` are a promise; every submodule is private.
"""

from typing import TYPE_CHECKING, Any

from docsum_gui.errors import DocsumError

if TYPE_CHECKING:
    from docsum_gui.library import KeySentence, Summary, analyze

__all__ = ["DocsumError", "KeySentence", "Summary", "analyze"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Every process of ours imports this package, and few need the library."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from docsum_gui import library

    return getattr(library, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
