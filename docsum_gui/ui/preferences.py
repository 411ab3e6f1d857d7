"""Reads and writes the window's own entries in the settings."""

from typing import TypeVar

from docsum_gui.app.application import Application

T = TypeVar("T", str, int, bool)


def recall(application: Application, name: str, default: T) -> T:
    value = application.settings.window.get(name)
    return value if isinstance(value, type(default)) else default


def remember(application: Application, **values: str | int | bool) -> None:
    application.change_settings(window=application.settings.window | values)
