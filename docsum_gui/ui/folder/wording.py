"""What the folder's list says in words."""

from collections.abc import Sequence
from pathlib import PurePath

from docsum_gui.app.events import State
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.preview import HitContext
from docsum_gui.app.folder.search import Coverage, SearchResult
from docsum_gui.core.errors import LockedFile
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.ui.controls import counted

STATES = {State.WAITING: "waiting", State.ANALYZING: "reading…"}


def describe(entry: Entry, remark: str, result: SearchResult | None, contexts: Sequence[HitContext]) -> str:
    """All that a row shows, for its tool tip and for a screen reader."""
    title, warnings = (entry.preview.title, entry.preview.warnings) if entry.preview else ("", ())
    hits = (hit_count(result), *result.notes, *(f"{one.label}: {one.text}" for one in contexts)) if result else ()
    facts = (entry.given_title or title, entry.name, size_and_state(entry), cause(entry), remark, *hits, *warnings)
    return "\n".join(filter(None, (*facts, entry.verdict)))


def stem(entry: Entry) -> str:
    return entry.name if len(entry.source.paths) > 1 else PurePath(entry.name).stem


def size_and_state(entry: Entry) -> str:
    warned = bool(entry.preview and entry.preview.warnings)
    parts = (counted(entry.pages, "page") if entry.pages else "", STATES.get(entry.state), "⚠" * warned)
    return " · ".join(filter(None, parts))


def cause(entry: Entry) -> str:
    """Why a file could not be read, without its name."""
    if isinstance(entry.error, LockedFile):
        return "Locked: select it to give the password"
    text = str(entry.error or "").removeprefix(entry.source.name).removeprefix(" is").lstrip(": ")
    return text[:1].upper() + text[1:]


def remark(entry: Entry, reasons: Sequence[str]) -> str:
    """One more line for a row: its twin, else the words that make it promising, else its tags."""
    if entry.twin:
        verdict = f" ({entry.twin.verdict})" if entry.twin.verdict else ""
        return f"{'Copy of' if entry.shares_work_with(entry.twin) else 'Same as'} {entry.twin.name}{verdict}"
    return f"For {', '.join(reasons)}" if reasons else " ".join(f"#{tag}" for tag in tags_of(entry.marks))


def hit_count(result: SearchResult) -> str:
    counts = (counted(result.exact, "hit") if result.exact else "", f"{result.near:,} near" if result.near else "")
    return " · ".join(filter(None, counts))


def search_progress(found: int, coverage: Coverage) -> str:
    """What a search has found. It says "Not found" only once all that can be searched has been."""
    if coverage.waiting:
        return f"{found:,} so far · {coverage.searched:,} of {coverage.searched + coverage.waiting:,} searched…"
    outcome = f"Found in {counted(found, 'document')}" if found else "Not found"
    return f"{outcome} · {coverage.left_out:,} locked or unreadable" if coverage.left_out else outcome
