"""The commands about a file's parts: go to one, start, join or rename it, and give it a verdict."""

from functools import partial

import numpy as np

from docsum_gui.core.marking.marks import Verdict
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.dialogs.details import ask_part_name
from docsum_gui.ui.selection import Selection


class PartCommands(CommandSet):
    def _bind(self, do: Commands, selection: Selection) -> None:
        do.whole_file.bind(
            partial(self.show, None), when=lambda: selection.summary and selection.summary.part is not None
        )
        do.start_part.bind(self._start, when=lambda: selection.has_words)
        for command, call in (
            (do.next_part, partial(self._step, +1)),
            (do.previous_part, partial(self._step, -1)),
            (do.join_part, self._join),
            (do.rename_part, self._rename),
            (do.keep_part, partial(self._judge, Verdict.KEEP)),
            (do.maybe_part, partial(self._judge, Verdict.MAYBE)),
            (do.skip_part, partial(self._judge, Verdict.SKIP)),
        ):
            command.bind(call, when=lambda: selection.has_parts)
        self._viewer.rested.connect(self._follow_page)

    def show(self, part: int | None) -> None:
        """Summarize a part and go to its start, or with None summarize the whole file."""
        self._session.show_part(part)
        if part is not None and (document := self._selection.document):
            self._selection.select()
            self._viewer.jump(document.parts[part].page)
            if (first := document.parts[part].first) is not None:  # it may begin low on its page
                self._selection.reveal_requested.emit(np.array([first]))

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
