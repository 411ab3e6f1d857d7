"""Every command's name, keys and icon, in one place. The part that carries a command out connects and enables it."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from docsum_gui.ui.icons import icon

Key = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._icons: dict[QAction, str] = {}
        add = self._add

        self.open = add("&Open…", Key.Open, icon="file")
        self.open_folder = add("Open &Folder…", "Ctrl+Shift+O", icon="folder")
        self.open_pages = add("Open Page &Images as One Document…")
        self.open_window = add("Open in New &Window…", "Ctrl+N")
        self.open_sample = add("Open the &Sample")
        self.join_pages = add("List This Su&bfolder as One Document", "J", checkable=True)
        self.forget_recent = add("&Clear This List")
        self.reload = add("Re&load", Key.Refresh)
        self.cancel = add("Cancel &Analysis", "Ctrl+.")
        self.export = add("&Export…", "Ctrl+E", icon="export", short="Export")
        self.export_folder = add("Export &Digest…", "Ctrl+Shift+E", icon="export", short="Export digest…")
        self.print = add("&Print Summary…", Key.Print)
        self.close = add("&Close", "Ctrl+W", Key.Close)
        self.quit = add("&Quit", "Ctrl+Q", Key.Quit)

        self.undo = add("&Undo", Key.Undo)
        self.redo = add("&Redo", "Ctrl+Shift+Z", Key.Redo)
        self.copy = add("&Copy", Key.Copy)
        self.copy_cited = add("Copy with C&itation", "C")
        self.copy_picture = add("C&opy as Picture", "Shift+C")
        self.copy_summary = add("Copy Su&mmary", "Ctrl+Shift+C")
        self.find = add("&Find…", Key.Find, "/")
        self.find_in_folder = add("Find in Fo&lder…", "Ctrl+Shift+F")
        self.next_hit = add("Find &Next", "F3", Key.FindNext, icon="down")
        self.previous_hit = add("Find Pre&vious", "Shift+F3", Key.FindPrevious, icon="up")
        self.near_hits = add("Step Through Near Matc&hes", "Ctrl+F3", checkable=True)
        self.tesseract = add("Read with &Tesseract…")
        self.deselect = add("&Deselect", "Esc")
        self.clear_cache = add("Clear Stored &Analyses")

        self.highlight = add("&Highlight", "H", checkable=True)
        self.note = add("&Note on the Selection…", "A")
        self.note_part = add("Note on the &Part…")
        self.note_document = add("Note on the &Document…", "Shift+A")
        self.tags = add("&Tags…", "Ctrl+Shift+I")
        self.details = add("Titl&e, Authors, Date and Source…", "Ctrl+I")

        self.show_contents = add("Parts and Book&marks", "F7")
        self.show_notes = add("&Notes and Comments", "F8")
        self.turn_right = add("Turn Page Ri&ght", "R")
        self.turn_left = add("Turn Page &Left", "Shift+R")
        self.sidebar = add("Side&bar", "F9", icon="sidebar", checkable=True)
        self.zoom_in = add("Zoom &In", Key.ZoomIn, "Ctrl+=", icon="plus")
        self.zoom_out = add("Zoom &Out", Key.ZoomOut, icon="minus")
        self.actual_size = add("&Actual Size", "Ctrl+0")
        self.fit_width = add("Fit &Width", "Ctrl+1", checkable=True)
        self.fit_page = add("Fit &Page", "Ctrl+2", checkable=True)
        self.skim = add("S&kim Mode", "D", icon="skim", short="Skim", checkable=True)
        self.dark_pages = add("Dark &Pages in the Dark Theme", checkable=True)
        self.overlay = add("Show O&verlay", "F12", checkable=True)
        self.full_screen = add("&Full Screen", "F11", Key.FullScreen, checkable=True)

        self.back = add("&Back", Key.Back, icon="back")
        self.forward = add("&Forward", Key.Forward, icon="forward")
        self.go_to_page = add("&Go to Page…", "Ctrl+L", "G")
        self.next_pick = add("&Next Highlight", "N", icon="next-pick")
        self.previous_pick = add("&Previous Highlight", "B", "Shift+N", icon="previous-pick")
        self.next_sentence = add("Next &Sentence", ".")
        self.previous_sentence = add("Previous S&entence", ",")
        self.next_word = add("Next &Word", "Shift+Right")
        self.previous_word = add("Previous W&ord", "Shift+Left")
        self.extend_right = add("To the Next &Word", "Ctrl+Shift+Right")
        self.extend_left = add("To the Previous W&ord", "Ctrl+Shift+Left")
        self.extend_down = add("To the Next &Line", "Shift+Down")
        self.extend_up = add("To the Previous L&ine", "Shift+Up")
        self.next_link = add("Next &Link", "L")
        self.previous_link = add("Previous Lin&k", "Shift+L")
        self.follow_link = add("Follow L&ink")
        self.next_document = add("Next &Document", "Ctrl+PgDown")
        self.previous_document = add("Previous Do&cument", "Ctrl+PgUp")

        self.longer = add("&Longer", "+", "=")
        self.shorter = add("S&horter", "-")
        self.topic = add("About a T&opic…", "T")
        self.topic_of_selection = add("About This &Word or Phrase", "Shift+T")
        self.ask_folder = add("Ask the Folder a &Question…", "Ctrl+Shift+T")
        self.fetch_meaning = add("Sear&ch by Meaning…")
        self.no_topic = add("About Ever&ything")
        self.pin = add("&Pin Sentence", "P", icon="pin", short="Pin", checkable=True)
        self.reject = add("&Reject Sentence", "X", icon="reject", short="Reject", checkable=True)
        self.start_here = add("Article &Starts Here", "[")
        self.end_here = add("Article &Ends Here", "]")
        self.clear_bounds = add("Clear Start an&d End")
        self.save_pair = add("Save as &Training Pair", "Ctrl+T")
        self.pair_folder = add("Folder for Training Pa&irs…")
        self.figures = add("Show &Figures", checkable=True)
        self.retrain = add("&Retrain…")
        self.models = add("&Manage Models…")

        self.whole_file = add("&Whole File", "Alt+Home", icon="back")
        self.next_part = add("&Next Part", "Alt+Down")
        self.previous_part = add("&Previous Part", "Alt+Up")
        self.start_part = add("P&art Starts Here", "Ctrl+[")
        self.join_part = add("&Join to the Part Before", "Ctrl+J")
        self.rename_part = add("&Rename Part…", "F2")
        self.keep_part = add("K&eep the Part", "Shift+K")
        self.maybe_part = add("Ma&ybe the Part", "Shift+M")
        self.skip_part = add("Sk&ip the Part", "Shift+S")

        self.keep = add("&Keep", "K", icon="keep", checkable=True)
        self.maybe = add("&Maybe", "M", icon="maybe", checkable=True)
        self.skip = add("&Skip", "S", icon="close", checkable=True)
        self.undecide = add("&Undecided", "U")

        for verdict in (self.keep, self.maybe, self.skip, self.keep_part, self.maybe_part, self.skip_part):
            verdict.setAutoRepeat(False)  # a key held too long must not judge documents unseen
        for toggle in (self.highlight, self.turn_right, self.turn_left, self.join_part):
            toggle.setAutoRepeat(False)

        self.keys = add("&Keyboard Shortcuts", "F1", "?")
        self.log = add("Open the &Log")
        self.about = add("&About docsum")
        self.tint()

    def tint(self) -> None:
        """Give the icons the present theme's ink."""
        for action, name in self._icons.items():
            action.setIcon(icon(name))

    def _add(self, text: str, *keys: str | Key, icon: str = "", short: str = "", checkable: bool = False) -> QAction:
        action = QAction(text, self, checkable=checkable, iconVisibleInMenu=False, iconText=short)
        sequences = [[QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys]
        action.setShortcuts(list({each.toString(): each for group in sequences for each in group}.values()))
        action.setToolTip(f"{name_of(action)} ({key_of(action)})" if keys else name_of(action))
        if icon:
            self._icons[action] = icon
        self._window.addAction(action)
        return action


def name_of(action: QAction) -> str:
    return action.text().replace("&", "").rstrip("…")


def key_of(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def connect(calls: dict[QAction, Callable[[], object]]) -> None:
    for action, call in calls.items():
        action.triggered.connect(lambda _=False, call=call: call())


def enable(enabled: object, *actions: QAction) -> None:
    for action in actions:
        action.setEnabled(bool(enabled))
