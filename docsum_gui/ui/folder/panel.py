"""Going through a folder: one key gives a verdict and opens the next document."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy

from docsum_gui.app.application import Application
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.queue import VERDICT_ORDER, FolderQueue, Order
from docsum_gui.model.marks import Verdict
from docsum_gui.ui.commands import Commands, connect, enable
from docsum_gui.ui.controls import action_button, choice, column, frame, label, progress_bar, row
from docsum_gui.ui.folder.entries import Entries
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.status import Status

FILTERS: dict[str, tuple[Verdict | None, ...]] = {
    "All": VERDICT_ORDER,
    "Undecided": (None,),
    "Keep": (Verdict.KEEP,),
    "Maybe": (Verdict.MAYBE,),
    "Keep and maybe": (Verdict.KEEP, Verdict.MAYBE),
    "Skip": (Verdict.SKIP,),
}
ORDERS = {"By name": Order.NAME, "By verdict": Order.VERDICT, "By length": Order.PAGES}
HINT = "Press K to keep, M for maybe or S to skip, and the next document opens. N goes to the next highlight."


class FolderPanel(QFrame):
    selected = Signal(object)  # the Entry to put on view

    def __init__(self, application: Application, selection: Selection, status: Status, do: Commands) -> None:
        super().__init__()
        self._application, self._selection, self._status, self._do = application, selection, status, do
        self.queue: FolderQueue | None = None
        self.current: Entry | None = None
        self.list = Entries()
        self.filter = self._choice("Show", list(FILTERS), "folder_filter")
        self.order = self._choice("Sort", list(ORDERS), "folder_order")
        self.tally, self._decided = label(look="faint"), progress_bar("Documents decided")
        self.tally.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._verdicts = {do.keep: Verdict.KEEP, do.maybe: Verdict.MAYBE, do.skip: Verdict.SKIP}
        buttons = [action_button(action, "outlined") for action in self._verdicts]
        digest = action_button(do.export_folder, "outlined")
        for each in (*buttons, digest):
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        foot = column(
            self.tally, self._decided, 2, row(*buttons, spacing=5), digest, margins=(10, 8, 10, 10), spacing=5
        )
        head = row(self.filter, self.order, margins=(10, 8, 10, 6), spacing=5)
        self.setLayout(column(head, self.list, frame(foot, "foot"), spacing=0))
        self.list.picked.connect(lambda place: self._select(self.list.entries[place]))
        connect({action: partial(self._judge, verdict) for action, verdict in self._verdicts.items()})
        connect({do.undecide: lambda: self._judge(None)})
        connect({do.next_document: lambda: self._step(+1), do.previous_document: lambda: self._step(-1)})
        selection.verdict_changed.connect(self._update_commands)

    def show_queue(self, queue: FolderQueue | None) -> None:
        """The pile that was shown is closed."""
        if self.queue:
            self.queue.close()
        self.queue, self.current = queue, None
        if queue:
            queue.listed.connect(self._begin)
            queue.changed.connect(self._refresh)
        self._refresh()

    def _choice(self, name: str, options: list[str], setting: str) -> QComboBox:
        box = choice(name, options)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.setCurrentText(recall(self._application, setting, ""))
        box.currentTextChanged.connect(lambda text: remember(self._application, **{setting: text}))
        box.currentTextChanged.connect(lambda _: self._refresh())
        return box

    def _begin(self) -> None:
        """Go on where the reader left this folder. A new folder starts unfiltered, or it might look empty."""
        entries, last = (
            (self.queue.entries, recall(self._application, _bookmark(self.queue), "")) if self.queue else ([], "")
        )
        resumed = next((entry for entry in entries if entry.name == last), None)
        if not resumed:
            self.filter.setCurrentIndex(0)
        self._refresh()
        if entries:
            self._select(resumed or entries[0])
            self._status.tell(HINT)

    def _select(self, entry: Entry) -> None:
        if self.queue and entry is not self.current:
            self.current = entry
            shown = self.list.entries
            self.queue.select(entry, shown[shown.index(entry) + 1 :] if entry in shown else shown)
            self._mark_current()
            self.list.show_neighbours()
            remember(self._application, **{_bookmark(self.queue): entry.name})
            self.selected.emit(entry)

    def _neighbour(self, step: int) -> Entry | None:
        shown = self.list.entries
        place = shown.index(self.current) + step if self.current in shown else 0
        return shown[place] if 0 <= place < len(shown) else None

    def _step(self, step: int) -> None:
        if entry := self._neighbour(step):
            self._select(entry)

    def _judge(self, verdict: Verdict | None) -> None:
        if not (session := self._selection.session):
            return
        following = self._neighbour(+1)  # first, since the verdict may move or hide this row
        self._application.records.set_verdict(session.source, verdict)
        self._update_commands()
        self._status.tell(f"{(verdict or 'undecided').capitalize()}: {session.source.name}")
        if self.queue and verdict:
            following = following or next((entry for entry in self.list.entries if entry.verdict is None), None)
            self._select(following) if following else self._status.tell("That was the last one in the list.")

    def _refresh(self, changed: Entry | None = None) -> None:
        verdicts, order = FILTERS[self.filter.currentText()], ORDERS[self.order.currentText()]
        self.list.set_entries(self.queue.view(verdicts, order) if self.queue else [])
        if changed:
            self.list.refresh(changed)
        self._mark_current()
        counts = Counter(entry.verdict for entry in self.queue.entries) if self.queue else Counter()
        self.tally.setText(f"{counts[Verdict.KEEP]:,} keep · {counts[Verdict.MAYBE]:,} maybe · {counts[None]:,} to go")
        self._decided.setRange(0, max(counts.total(), 1))
        self._decided.setValue(counts.total() - counts[None])
        self._update_commands()

    def _mark_current(self) -> None:
        shown = self.list.entries
        self.list.set_current(shown.index(self.current) if self.current in shown else -1)

    def _update_commands(self) -> None:
        do, session = self._do, self._selection.session
        enable(session, do.undecide, *self._verdicts)
        enable(self.queue and self.queue.entries, do.next_document, do.previous_document, do.export_folder)
        for action, verdict in self._verdicts.items():
            action.setChecked(session is not None and session.verdict is verdict)


def _bookmark(queue: FolderQueue) -> str:
    """The name under which the pile's current document is remembered."""
    return f"place in {queue.paths[0]}"
