"""Switching, importing, exporting and deleting models."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTreeWidgetItem, QWidget

from docsum_gui.app.application import Application
from docsum_gui.store.trained import delete_model, import_model
from docsum_gui.summary.models import KINDS
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import STRETCH, button, column, row, table
from docsum_gui.ui.dialogs.messages import choose_files, choose_output, confirm

NAME = Qt.ItemDataRole.UserRole  # of a row: the model's own name
SHIPPED = {  # what each is called in the window, and what it is
    "sections": ("Standard", "Suits itself to articles, judgments, letters and books; the most accurate"),
    "chen-bloomberg": ("Classic, for scans", "As Chen and Bloomberg published it in 1997"),
    "kupiec": ("Classic, for text", "As Kupiec, Pedersen and Chen published it in 1995"),
}


def title_of(model: str) -> str:
    return SHIPPED[model][0] if model in SHIPPED else model


class ModelsDialog(QDialog):
    def __init__(self, parent: QWidget, application: Application, do: Commands) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self._application = application
        self.list = table("Models", "Model", "", "About")
        self.use = button("&Use", lambda: application.use_model(self._name), "primary")
        self.delete = button("&Delete…", self._delete)
        self.bring, self.take = button("&Import…", self._import), button("&Export…", self._export)
        retrain = button("&Retrain…", self.accept)
        retrain.clicked.connect(do.retrain.trigger)
        buttons = column(
            self.use, 8, self.bring, self.take, self.delete, 8, retrain, STRETCH, button("Close", self.accept)
        )
        self.setLayout(row(self.list, buttons, margins=(16, 16, 16, 16), spacing=12))
        self.resize(780, 340)
        self.list.itemSelectionChanged.connect(self._follow_selection)
        self.list.itemActivated.connect(self.use.click)
        application.changed.connect(self._list_models)
        self.finished.connect(lambda _: application.changed.disconnect(self._list_models))
        self._list_models()

    @property
    def _name(self) -> str:
        item = self.list.currentItem()
        return item.data(0, NAME) if item else self._application.model_name

    def _list_models(self) -> None:
        names = self._application.model_names
        wanted = next(name for name in (self._name, self._application.model_name) if name in names)
        self.list.clear()
        for name in names:
            state = "in use" if name == self._application.model_name else ""
            title, about = SHIPPED.get(name, (name, "Your own"))
            QTreeWidgetItem(self.list, [title, state, about]).setData(0, NAME, name)
        self.list.setCurrentIndex(self.list.model().index(names.index(wanted), 0))
        self.list.resizeColumnToContents(0)
        self.list.resizeColumnToContents(1)

    def _follow_selection(self) -> None:
        self.use.setEnabled(self._name != self._application.model_name)
        self.delete.setEnabled(self._name not in KINDS)

    def _import(self) -> None:
        def chosen(paths: list[Path]) -> None:
            for path in paths:
                self._application.change_models(import_model, path)

        choose_files(self, "Import a Model", "", "Models (*.json)", chosen)

    def _export(self) -> None:
        name = self._name
        suggestion = Path.home() / f"{name}.json"
        choose_output(self, "Export the Model", suggestion, lambda path: self._application.export_model(name, path))

    def _delete(self) -> None:
        name = self._name
        delete = partial(self._application.change_models, delete_model, name)
        confirm(self, f"Delete the model “{name}”? This cannot be undone.", "Delete", delete)
