"""Going through a folder: one key gives a verdict and opens the next document."""

from collections import Counter
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy

from docsum_gui.app.application import Application
from docsum_gui.app.background import State
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.queue import VERDICT_ORDER, FolderQueue, Order
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import action_button, choice, column, delayed, frame, label, progress_bar, row
from docsum_gui.ui.folder.bars import AnswersPanel, FolderSearchField, PageFolderOffer, search_progress
from docsum_gui.ui.folder.entries import EntryList
from docsum_gui.ui.folder.grid import DetailsGrid
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection

FILTERS: dict[str, tuple[Verdict | None, ...]] = {
    "All": VERDICT_ORDER,
    "Undecided": (None,),
    "Keep": (Verdict.KEEP,),
    "Maybe": (Verdict.MAYBE,),
    "Keep and maybe": (Verdict.KEEP, Verdict.MAYBE),
    "Skip": (Verdict.SKIP,),
}
ORDERS = {
    "By name": Order.NAME,
    "By verdict": Order.VERDICT,
    "By length": Order.PAGES,
    "Most promising first": Order.RELEVANCE,
}
HINT = "Press K to keep, M for maybe or S to skip, and the next document opens. N goes to the next highlight."
RELEVANCE_HINT = "From your first keep on, the rows below yours are sorted by what you have kept and skipped."
# How long news of the background waits, to be shown together. Each refresh walks all the entries.
REFRESH_MS, REFRESH_MS_AN_ENTRY = 50, 0.15
CONTEXT_MS = 120  # after typing or scrolling, before the hits in sight are cut from their pages


class FolderPanel(QFrame):
    selected = Signal(object)  # the Entry to put on view
    search_requested = Signal()  # the panel must be in sight
    hit_requested = Signal(str, int)  # the folder's query, and the page of the hit to go to

    def __init__(self, application: Application, selection: Selection, status: Status, do: Commands) -> None:
        super().__init__()
        self._application, self._selection, self._status, self._do = application, selection, status, do
        self.queue: FolderQueue | None = None
        self.current: Entry | None = None
        self.list, self.offer = EntryList(), PageFolderOffer(do.join_pages)
        self.finder = FolderSearchField("Find in all documents", "Find in all documents of the folder")
        self.answers = AnswersPanel()
        self._sought: tuple[Entry, int] | None = None  # a passage to go to, once its document is open
        self.filter = self._choice("Show", list(FILTERS), "folder_filter")
        self.order = self._choice("Sort", list(ORDERS), "folder_order")
        self.tally, self._decided = label(look="faint"), progress_bar("Documents decided")
        self._verdicts = {do.keep: Verdict.KEEP, do.maybe: Verdict.MAYBE, do.skip: Verdict.SKIP}
        self._arranged: object = None  # the filter and order for which the rows were last arranged
        self._refresh_timer = delayed(self, REFRESH_MS, self._refresh)
        self._context_timer = delayed(self, CONTEXT_MS, self._cut_contexts)
        self._lay_out()
        self._connect()

    def show_queue(self, queue: FolderQueue | None) -> None:
        """Show a folder, and close the one that was shown."""
        for grid in self.findChildren(DetailsGrid):
            grid.close()
        if self.queue:
            self.queue.close()
        self.queue = self.current = self._arranged = None
        self.finder.dismiss()
        self.answers.finder.dismiss()
        self.queue = queue
        if queue:
            queue.listed.connect(self._on_listed)
            queue.changed.connect(self.refresh_soon)
            queue.answered.connect(self._on_answer)
        self._refresh()

    def has_entries(self) -> bool:
        return bool(self.queue and self.queue.entries)

    def search(self, query: str = "") -> None:
        """Give the keyboard to the folder's search field, with that query in it."""
        self.search_requested.emit()
        self.answers.finder.dismiss()
        self.finder.begin(query)

    def ask(self) -> None:
        """Give the keyboard to the field for a question, with the topic or the folder's query in it."""
        question = self._selection.topic or self.finder.field.text()
        self.search_requested.emit()
        self.finder.dismiss()
        self.answers.begin(question)

    def _lay_out(self) -> None:
        self.tally.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        buttons = [action_button(action, "outlined") for action in self._verdicts]
        digest = action_button(self._do.export_folder, "outlined")
        for each in (*buttons, digest):
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        foot = column(
            self.tally, self._decided, 2, row(*buttons, spacing=5), digest, margins=(10, 8, 10, 10), spacing=5
        )
        head = row(self.filter, self.order, margins=(10, 8, 10, 6), spacing=5)
        head.setStretch(0, 2)
        head.setStretch(1, 3)
        self._documents = frame(column(head, self.finder, self.offer, self.list, spacing=0))
        self.setLayout(column(self._documents, self.answers, frame(foot, "foot"), spacing=0))
        self.setFocusProxy(self.list)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions([*self._verdicts, self._do.undecide, self._do.details, self._do.details_grid])
        self.list.addAction(self._do.join_pages)

    def _connect(self) -> None:
        do = self._do
        self.list.picked.connect(lambda place: self._select(self.list.entries[place]))
        self.list.scrolled.connect(self._cut_contexts_soon)
        self.finder.field.textChanged.connect(self._find)
        self.answers.asked.connect(self._ask)
        self.answers.list.picked.connect(self._open_passage)
        self._selection.document_changed.connect(self._go_to_passage)
        self.finder.entered.connect(self._go_to_results)
        self.finder.dismissed.connect(lambda: self.list.setFocus() if self.queue else None)
        self.order.currentTextChanged.connect(
            lambda name: self._status.tell(RELEVANCE_HINT) if ORDERS[name] is Order.RELEVANCE else None
        )
        for command, verdict in self._verdicts.items():
            is_given = partial(self._is_given, verdict)
            command.bind(partial(self._judge, verdict), when=lambda: self._selection.session, checked=is_given)
        do.undecide.bind(partial(self._judge, None), when=lambda: self._selection.session)
        do.find_in_folder.bind(self.search, when=self.has_entries)
        do.ask_folder.bind(self.ask, when=self.has_entries)
        do.details_grid.bind(self._show_grid, when=self.has_entries)
        do.next_document.bind(partial(self._step, +1), when=self.has_entries)
        do.previous_document.bind(partial(self._step, -1), when=self.has_entries)

    def _choice(self, name: str, options: list[str], setting: str) -> QComboBox:
        box = choice(name, options)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.setCurrentText(self._application.settings.recall(setting, ""))
        box.currentTextChanged.connect(lambda text: self._application.remember(**{setting: text}))
        box.currentTextChanged.connect(lambda _: self._refresh())
        return box

    def _show_grid(self) -> None:
        assert self.queue, "the command is disabled without one"
        shown = (grid for grid in self.findChildren(DetailsGrid) if grid.isVisible())
        grid = next(shown, None) or DetailsGrid(self, self.queue, self.current, self._select)
        grid.show()
        grid.activateWindow()

    def _on_listed(self) -> None:
        """Go on where the reader left this folder, or follow the current document into a new listing."""
        assert self.queue
        entries, current = self.queue.entries, self.current
        if not current:
            last = self._application.settings.recall(_bookmark(self.queue), "")
            resumed = next((entry for entry in entries if entry.name == last), None)
            if not resumed:  # a new folder starts unfiltered, or it might look empty
                self.filter.setCurrentIndex(0)
            self._refresh()
            self._select(resumed or entries[0])
            self._status.tell(HINT)
        elif current.state is State.CANCELLED:
            self.current = self.queue.entry_of(current.source)  # a changed file: its session offers to reload it
            self._refresh()
            path = current.source.paths[0]
            heirs = (entry for entry in entries if path in entry.source.paths or path in entry.source.paths[0].parents)
            if not self.current and (heir := next(heirs, None)):  # pages were joined or parted, or a first file came
                self._select(heir)
            self.current = self.current or current
        else:
            self._refresh()

    def _select(self, entry: Entry) -> None:
        if self.queue and entry is not self.current:
            self.current = entry
            self.list.set_current(self.list.entries.index(entry) if entry in self.list.entries else -1)
            self.list.show_neighbours()
            self._prepare_following()
            self.offer.follow(self.queue, entry)
            self._application.remember(**{_bookmark(self.queue): entry.name})
            self.selected.emit(entry)
        if self.queue and self.list.search:
            self.hit_requested.emit(self.finder.field.text(), self.list.page_of_hit(entry))

    def _prepare_following(self) -> None:
        if self.queue and self.current:
            self.queue.select(self.current, self.list.entries[self.list.currentIndex().row() + 1 :])

    def _neighbour(self, step: int) -> Entry | None:
        shown, row = self.list.entries, self.list.currentIndex().row()
        place = row + step if row >= 0 else 0
        return shown[place] if 0 <= place < len(shown) else None

    def _step(self, step: int) -> None:
        if entry := self._neighbour(step):
            self._select(entry)

    def _judge(self, verdict: Verdict | None) -> None:
        if not (session := self._selection.session):
            return
        following = self._neighbour(+1)  # first, since the verdict may move or hide this row
        self._application.records.set_verdict(session.source, verdict)
        self._status.tell(f"{(verdict or 'undecided').capitalize()}: {session.source.name}")
        if self.queue and verdict:
            following = following or next((entry for entry in self.list.entries if entry.verdict is None), None)
            self._select(following) if following else self._status.tell("That was the last one in the list.")
        self.list.viewport().update()
        self._refresh_timer.start(REFRESH_MS)  # once the verdict has been painted

    def _find(self, text: str) -> None:
        if self.queue:
            self.queue.search.set_query(text)
            self._context_timer.start()
            self._refresh()

    def _ask(self, question: str) -> None:
        self._documents.setVisible(self.answers.isHidden())
        if self.queue:
            self.queue.answers.ask(question)
            self._refresh()
            if self.answers.isHidden():
                self.list.setFocus()

    def _open_passage(self, place: int) -> None:
        """Its document opens, turned to the question."""
        assert self.queue
        entry, sentence = self.answers.list.passages[place]
        self._selection.topic, self._sought = self.queue.answers.question, (entry, sentence.row)
        if entry is self.current and (session := self._selection.session):
            session.topic.set(self._selection.topic)
        self._select(entry)
        self._go_to_passage()

    def _go_to_passage(self) -> None:
        if self._sought and (document := self._selection.document):
            (entry, row), self._sought = self._sought, None
            if entry is self.current and row < len(document.words):
                self._selection.select(np.array([row]))
                self._selection.reveal_requested.emit(self._selection.span)

    def _go_to_results(self) -> None:
        if self.list.entries:
            self.list.setFocus()
            self._select(self.list.entries[0])

    def _cut_contexts_soon(self) -> None:
        if self.list.search and not self._context_timer.isActive():
            self._context_timer.start()

    def _cut_contexts(self) -> None:
        if self.list.search:
            self.list.search.want_contexts(self.list.in_sight())

    def _on_answer(self) -> None:
        following = self._neighbour(+1)
        self._refresh(ask=False)
        if self._neighbour(+1) is not following:
            self._prepare_following()
        self.refresh_soon()  # for what has changed meanwhile

    def refresh_soon(self, _: Entry | None = None) -> None:
        if self.queue and not self._refresh_timer.isActive():
            self._refresh_timer.start(round(REFRESH_MS + REFRESH_MS_AN_ENTRY * len(self.queue.entries)))

    def _refresh(self, ask: bool = True) -> None:
        """Show the folder as it now is. With `ask`, have the search and the order of relevance brought up to date."""
        queue, by_relevance = self.queue, ORDERS[self.order.currentText()] is Order.RELEVANCE
        if queue and ask:
            queue.indexer.hurry(by_relevance or bool(queue.search.query or queue.answers.question))
            queue.answers.update(queue.entries)
            queue.search.update(queue.entries)
            if by_relevance:
                queue.relevance_order.update(queue.entries)
        if queue:
            self.answers.follow(queue.answers)
        search = queue.search if queue and queue.search.results is not None else None
        self.list.relevance = queue.relevance_order.relevance if queue and by_relevance and not search else None
        self.list.set_entries(self._rows(queue) if queue else [], self.current, search)
        self.order.setEnabled(not search)
        progress = search_progress(len(search.results or ()), search.coverage) if search else ""
        self.finder.show_progress(progress, is_final=bool(search and not search.coverage.waiting))
        self.offer.follow(queue, self.current)
        counts = Counter(entry.verdict for entry in queue.entries) if queue else Counter()
        self.tally.setText(f"{counts[Verdict.KEEP]:,} keep · {counts[Verdict.MAYBE]:,} maybe · {counts[None]:,} to go")
        self._decided.setRange(0, max(counts.total(), 1))
        self._decided.setValue(counts.total() - counts[None])
        self._do.refresh()

    def _rows(self, queue: FolderQueue) -> list[Entry]:
        verdicts, order = FILTERS[self.filter.currentText()], ORDERS[self.order.currentText()]
        if queue.search.results is not None:
            self._arranged = None
            return [entry for entry in queue.search.results if entry.verdict in verdicts]
        entries, shown = queue.view(verdicts, order), self.list.entries
        if order is Order.RELEVANCE:
            if self._arranged != (verdicts, order) and self.current:  # the reader's row goes after those decided
                shown = [*(entry for entry in entries if entry.verdict and entry is not self.current), self.current]
            entries = queue.relevance_order.arrange(entries, shown, self.current)
        self._arranged = (verdicts, order) if self.current else None
        return entries

    def _is_given(self, verdict: Verdict) -> bool:
        return self._selection.session is not None and self._selection.session.verdict is verdict


def _bookmark(queue: FolderQueue) -> str:
    """The name under which a folder's current document is remembered."""
    return f"place in {queue.paths[0]}"
