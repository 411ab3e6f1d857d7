"""Seeded random choices, weighted by genre."""

from random import Random
from typing import Literal, TypeVar

T = TypeVar("T")

Genre = Literal["journal", "conference", "typescript", "manuscript", "book", "magazine"]
GENRES: dict[Genre, int] = {
    "journal": 54,
    "conference": 12,
    "typescript": 9,
    "manuscript": 6,
    "book": 11,
    "magazine": 8,
}  # percent


class Dice(Random):
    def pick(self, *options: T) -> T:
        return self.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random() < probability


def random_genre(seed: int) -> Genre:
    return Random(f"genre {seed}").choices(list(GENRES), list(GENRES.values()))[0]
