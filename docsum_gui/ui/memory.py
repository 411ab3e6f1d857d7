"""What the window keeps between runs, in its corner of the settings."""

from typing import TypeVar

from docsum_gui.reading.desk import Desk

T = TypeVar("T", str, int, bool)


def recall(desk: Desk, name: str, default: T) -> T:
    value = desk.settings.window.get(name)
    return value if isinstance(value, type(default)) else default


def remember(desk: Desk, **values: str | int | bool) -> None:
    desk.change_settings(window=desk.settings.window | values)
