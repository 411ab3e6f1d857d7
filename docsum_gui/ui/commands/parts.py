"""The commands about a file's parts: go to one, start, join or rename it, and give it a verdict."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from docsum_gui.app.session import DocumentSession
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.dialogs.details import ask_part_name
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer


class PartCommands(QObject):
    def __init__(self, selection: Selection, viewer: Viewer, status: Status, do: Commands) -> None:
        super().__init__(viewer)
        self._selection, self._viewer, self._status, self._do = selection, viewer, status, do
        self._verdicts = {do.keep_part: Verdict.KEEP, do.maybe_part: Verdict.MAYBE, do.skip_part: Verdict.SKIP}
        connect(
            {
                do.whole_file: lambda: self.show(None),
                do.next_part: lambda: self._step(+1),
                do.previous_part: lambda: self._step(-1),
                do.start_part: self._start,
                do.join_part: self._join,
                do.rename_part: self._rename,
            }
        )
        connect({action: partial(self._judge, verdict) for action, verdict in self._verdicts.items()})
        viewer.rested.connect(self._follow_page)
        selection.picks_changed.connect(self._update_commands)
        selection.changed.connect(self._update_commands)

    def show(self, part: int | None) -> None:
        """Summarize a part and go to its start, or with None summarize the whole file."""
        self._session.show_part(part)
        if part is not None and (document := self._selection.document):
            self._selection.select()
            self._viewer.jump(document.parts[part].page)
            if (first := document.parts[part].first) is not None:  # it may begin low on its page
                self._selection.reveal_requested.emit(np.array([first]))

    @property
    def _session(self) -> DocumentSession:
        assert self._selection.session, "the commands are disabled without one"
        return self._selection.session

    @property
    def _part(self) -> int:
        return self._selection.part_at(self._viewer.page)

    def _follow_page(self) -> None:
        """A reader who scrolls out of the part that is summarized gets the summary of the part in view."""
        summary, page = self._selection.summary, self._viewer.page
        if summary and summary.part is not None:
            shown = self._viewer.arrangement.pages_in(self._viewer.area)
            if set(shown).isdisjoint(summary.document.parts[summary.part].pages):
                self._session.show_part(summary.document.part_of_page(page))

    def _step(self, step: int) -> None:
        summary = self._selection.summary
        assert summary
        part = self._part if summary.part is None else summary.part + step
        self.show(part if 0 <= part < len(summary.document.parts) else None)

    def _start(self) -> None:
        assert self._selection.word is not None
        before = self._session.marks
        self._session.edit.start_part(self._selection.word)
        self._status.tell(f"A part {'already' if self._session.marks == before else 'now'} starts at this line.")

    def _join(self) -> None:
        names, part = self._session.part_names, self._part
        self._session.edit.join_part(part)
        self._status.tell(
            f"Joined “{names[part]}” to “{names[part - 1]}”" if part else "No part comes before this one."
        )

    def _rename(self) -> None:
        rename = partial(self._session.edit.rename_part, self._part)
        ask_part_name(self._viewer.window(), self._session.part_names[self._part], rename)

    def _judge(self, verdict: Verdict) -> None:
        """Give the part that verdict, or take it back if it has it."""
        session, part = self._session, self._part
        given = None if session.part_verdicts.get(part) is verdict else verdict
        session.edit.set_part_verdict(part, given)
        self._status.tell(f"{(given or 'undecided').capitalize()}: {session.part_names[part]}")

    def _update_commands(self) -> None:
        do, summary = self._do, self._selection.summary
        several = summary and len(summary.document.parts) > 1
        enable(several, do.next_part, do.previous_part, do.join_part, do.rename_part, *self._verdicts)
        enable(summary and summary.part is not None, do.whole_file)
        enable(summary and self._selection.word is not None, do.start_part)
