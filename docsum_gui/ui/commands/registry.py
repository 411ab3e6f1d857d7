"""Every command's name, keys and icon, in one place. The part of the window that carries one out binds it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from docsum_gui.ui.images import icon

Key = QKeySequence.StandardKey
Call = Callable[[], object]
SAME_MOMENT = 2  # ms between a release and the next press of a key; no finger is that quick


class Command(QAction):
    """An action that is bound, in one place, to what it does and to when it applies."""

    def __init__(self, commands: "Commands", text: str, keys: Sequence[str | Key], checkable: bool) -> None:
        super().__init__(text, commands, checkable=checkable, iconVisibleInMenu=False)
        self._commands = commands
        self.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would guess from its name, and move it
        sequences = [[QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys]
        self.setShortcuts(list({each.toString(): each for group in sequences for each in group}.values()))
        self.setToolTip(f"{self.name} ({self.key})" if keys else self.name)

    @property
    def name(self) -> str:
        return self.text().replace("&", "").rstrip("…")

    @property
    def key(self) -> str:
        return self.shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def bind(self, call: Call, when: Call | None = None, checked: Call | None = None, text: Call | None = None) -> None:
        """Say what the command does. The others are asked at each refresh: is it enabled, is it checked, its text."""

        def run() -> None:
            call()
            self._commands.refresh()

        self.triggered.connect(run)
        if when:
            self._commands.updates.append(lambda: self.setEnabled(bool(when())))
        if checked:
            self._commands.updates.append(lambda: self.setChecked(bool(checked())))
        if text:
            self._commands.updates.append(lambda: self.setText(str(text())))


class Commands(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._icons: dict[QAction, str] = {}
        self.updates: list[Call] = []
        self.groups: dict[str, list[Command]] = {}  # as the list of shortcuts shows them

        add = self._group("Files")
        self.open = add("&Open…", Key.Open, icon="file")
        self.open_folder = add("Open &Folder…", "Ctrl+Shift+O", icon="folder")
        self.open_pages = add("Open Page &Images as One Document…")
        self.open_window = add("Open in New &Window…", "Ctrl+N")
        self.open_sample = add("Open the &Sample")
        self.forget_recent = add("&Clear This List")
        self.reload = add("Re&load", Key.Refresh)
        self.cancel = add("Cancel &Analysis", "Ctrl+.")
        self.export = add("&Export…", "Ctrl+E", icon="export", short="Export")
        self.print = add("&Print Summary…", Key.Print)
        self.close = add("&Close", "Ctrl+W", Key.Close)
        self.quit = add("&Quit", "Ctrl+Q", Key.Quit)

        add = self._group("Summary")
        self.next_pick = add("&Next Highlight", "N", icon="next-pick")
        self.previous_pick = add("&Previous Highlight", "B", "Shift+N", icon="previous-pick")
        self.longer = add("&Longer Summary", "+", "=")
        self.shorter = add("S&horter Summary", "-")
        self.topic = add("Ask a &Question…", "T")
        self.topic_of_selection = add("Summarize on These &Words", "Shift+T")
        self.no_topic = add("Back to the Summary")
        self.fetch_meaning = add("Sear&ch by Meaning…")
        self.pin = add("&Pin Sentence", "P", icon="pin", short="Pin", checkable=True)
        self.reject = add("Re&ject Sentence", "X", icon="reject", short="Reject", checkable=True)
        self.figures = add("Show &Figures", checkable=True)
        self.save_pair = add("Save as &Training Pair", "Ctrl+T")
        self.retrain = add("&Retrain…", "Ctrl+Shift+R")
        self.models = add("&Models…")

        add = self._group("Quoting and notes")
        self.undo = add("&Undo", Key.Undo)
        self.redo = add("&Redo", "Ctrl+Shift+Z", Key.Redo)
        self.copy = add("&Copy", Key.Copy)
        self.copy_cited = add("Copy with C&itation", "C")
        self.copy_picture = add("C&opy as Picture", "Shift+C")
        self.copy_summary = add("Copy Su&mmary", "Ctrl+Shift+C")
        self.highlight = add("&Highlight", "H", checkable=True)
        self.note = add("&Note on the Selection…", "A")
        self.note_part = add("&Note on the Part…")
        self.note_document = add("Note on the &Document…", "Shift+A")
        self.details = add("D&etails and Tags…", "Ctrl+I")
        self.tags = add("&Tags…", "Ctrl+Shift+I")

        add = self._group("Finding")
        self.find = add("&Find…", Key.Find, "/")
        self.next_hit = add("Find &Next", "F3", Key.FindNext, icon="down")
        self.previous_hit = add("Find Pre&vious", "Shift+F3", Key.FindPrevious, icon="up")
        self.near_hits = add("Step Through Near Matc&hes", "Ctrl+F3")
        self.tesseract = add("Read with &Tesseract…")

        add = self._group("Corrections")
        self.correct_word = add("Correct the Wor&d…", "E")
        self.end_sentence = add("The &Sentence Ends Here", "Shift+E")
        self.correct_number = add("Correct the Page Nu&mber…", "Shift+G")

        add = self._group("A folder")
        self.keep = add("&Keep", "K", icon="keep", checkable=True)
        self.maybe = add("&Maybe", "M", icon="maybe", checkable=True)
        self.skip = add("&Skip", "S", icon="close", checkable=True)
        self.undecide = add("&Undecided", "U")
        self.next_document = add("Next &Document", "Ctrl+PgDown")
        self.previous_document = add("Previous Do&cument", "Ctrl+PgUp")
        self.find_in_folder = add("&Find in the Folder…", "Ctrl+Shift+F")
        self.ask_folder = add("Ask the Folder a &Question…", "Ctrl+Shift+T")
        self.details_grid = add("Details of A&ll Documents…", "Shift+I")
        self.join_pages = add("List This Su&bfolder as One Document", "J", checkable=True)
        self.export_folder = add("Export the Folder…", "Ctrl+Shift+E", icon="export", short="Export…")

        add = self._group("View")
        self.zoom_in = add("Zoom &In", Key.ZoomIn, "Ctrl+=", icon="plus")
        self.zoom_out = add("Zoom &Out", Key.ZoomOut, icon="minus")
        self.actual_size = add("&Actual Size", "Ctrl+0")
        self.fit_width = add("Fit &Width", "Ctrl+1", checkable=True)
        self.fit_page = add("Fit &Page", "Ctrl+2", checkable=True)
        self.summary_only = add("Summar&y Only", "Ctrl+3", checkable=True)
        self.larger_text = add("&Larger Summary Text", "Alt+=", "Alt++")
        self.smaller_text = add("Smaller Summary Te&xt", "Alt+-")
        self.turn_right = add("Turn Page Ri&ght", "R")
        self.turn_left = add("Turn Page &Left", "Shift+R")
        self.skim = add("S&kim Mode", "D", icon="skim", short="Skim", checkable=True)
        self.dark_pages = add("Dark &Pages in the Dark Theme", checkable=True)
        self.sidebar = add("Side&bar", "F9", icon="sidebar", checkable=True)
        self.show_contents = add("Table of Contents", "F7")
        self.show_notes = add("Notes and Comments", "F8")
        self.full_screen = add("&Full Screen", "F11", Key.FullScreen, checkable=True)
        self.overlay = add("Show What the Analysis Saw", "F12")

        add = self._group("Moving and selecting")
        self.back = add("Back", "Alt+Left", icon="back")  # Qt's own for macOS is that of a part's start
        self.forward = add("Forward", "Alt+Right", icon="forward")
        self.go_to_page = add("Go to Page…", "Ctrl+L", "G")
        self.next_sentence = add("Next Sentence", ".")
        self.previous_sentence = add("Previous Sentence", ",")
        self.next_word = add("Next Word", "Shift+Right")
        self.previous_word = add("Previous Word", "Shift+Left")
        self.extend_right = add("Select to the Next Word", "Ctrl+Shift+Right")
        self.extend_left = add("Select to the Previous Word", "Ctrl+Shift+Left")
        self.extend_down = add("Select to the Next Line", "Shift+Down")
        self.extend_up = add("Select to the Previous Line", "Shift+Up")
        self.deselect = add("Deselect", "Esc")
        self.next_link = add("Next Link", "L")
        self.previous_link = add("Previous Link", "Shift+L")

        add = self._group("Parts")
        self.whole_file = add("&Whole File", "Alt+Home", icon="back")
        self.next_part = add("Next Part", "Alt+Down")
        self.previous_part = add("Previous Part", "Alt+Up")
        self.start_part = add("&Start a Part Here", "Ctrl+[")
        self.join_part = add("&Join to the Part Before", "Ctrl+J")
        self.rename_part = add("&Rename Part…", "F2")
        self.start_here = add("Leave Out All &Before", "[", checkable=True)
        self.end_here = add("Leave Out All &After", "]", checkable=True)
        self.keep_part = add("&Keep the Part", "Shift+K")
        self.maybe_part = add("&Maybe the Part", "Shift+M")
        self.skip_part = add("Sk&ip the Part", "Shift+S")

        add = self._group("Help")
        self.guide = add("&Guide", "F1")
        self.keys = add("&Keyboard Shortcuts", "?")
        self.clear_cache = add("&Clear Stored Analyses")
        self.log = add("Open the &Log")
        self.about = add("&About docsum")

        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        for verdict in (self.keep, self.maybe, self.skip, self.keep_part, self.maybe_part, self.skip_part):
            verdict.setAutoRepeat(False)  # a key held too long must not judge documents unseen
        for toggle in (self.highlight, self.turn_right, self.turn_left, self.join_part):
            toggle.setAutoRepeat(False)
        self.tint()
        KeyRepeatGuard(window)

    def refresh(self) -> None:
        """Enable, check and name the commands as things now stand."""
        for update in self.updates:
            update()

    def tint(self) -> None:
        """Give the icons the present theme's ink."""
        for action, name in self._icons.items():
            action.setIcon(icon(name))

    def _group(self, name: str) -> Callable[..., Command]:
        """A function that adds a command to a new group of that name."""

        def add(text: str, *keys: str | Key, icon: str = "", short: str = "", checkable: bool = False) -> Command:
            group.append(command := Command(self, text, keys, checkable))
            command.setIconText(short)
            if icon:
                self._icons[command] = icon
            self._window.addAction(command)
            return command

        group = self.groups[name] = []
        return add


class KeyRepeatGuard(QObject):
    """Stops the repeats that Qt misses from reaching the window's commands that must not repeat.

    X11 sends a held key as pairs of a release and a press, at one time. Qt sees a repeat only if the press is already
    in its queue when it handles the release.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._release = (0, 0)  # its key and time
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show and watched is self._window:
            self._window.removeEventFilter(self)
            self._window.windowHandle().installEventFilter(self)  # which sees each key before any widget does
        elif kind == QEvent.Type.KeyRelease and isinstance(event, QKeyEvent):
            self._release = (event.key(), event.timestamp())
        elif kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._is_unwanted(event):
            event.accept()
            return True
        return False

    def _is_unwanted(self, press: QKeyEvent) -> bool:
        (key, time), keys = self._release, QKeySequence(press.keyCombination())
        if press.key() != key or not 0 <= press.timestamp() - time <= SAME_MOMENT:
            return False
        return any(keys in action.shortcuts() and not action.autoRepeat() for action in self._window.actions())
