"""Back and forward over the places that the reader jumped from."""

from typing import Generic, TypeVar

T = TypeVar("T")


class JumpHistory(Generic[T]):
    def __init__(self) -> None:
        self.behind: list[T] = []
        self.ahead: list[T] = []

    def leave(self, here: T) -> None:
        if self.behind[-1:] != [here]:
            self.behind.append(here)
        self.ahead.clear()

    def back(self, here: T) -> T:
        self.ahead.append(here)
        return self.behind.pop()

    def forward(self, here: T) -> T:
        self.behind.append(here)
        return self.ahead.pop()
