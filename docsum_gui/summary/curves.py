"""Additive models. Each feature has a curve that turns its value into log odds, and the score is their sum."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from json import loads
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import Floats, Ints

Values = NDArray[Any]  # numbers or booleans, one for each item
Features = dict[str, Values]  # by name

DECIMALS = 4  # of a stored knot or weight
LARGEST = 1e9  # no fitted knot or weight comes near it, and sums of such stay finite


class Curve(NamedTuple):
    """Straight between its knots and level beyond them. A discrete feature has a knot at each value."""

    knots: tuple[float, ...]
    weights: tuple[float, ...]

    @classmethod
    def of(cls, knots: Values, weights: Floats) -> Self:
        return cls(tuple(knots.tolist()), tuple(weights.round(DECIMALS).tolist()))


@dataclass(frozen=True)
class Curves:
    bias: float
    curves: Mapping[str, Curve]

    def weights(self, features: Features) -> dict[str, Floats]:
        """What each feature adds. One that has no curve adds nothing, so older files outlive new features."""
        return {name: np.interp(features[name], *curve) for name, curve in self._arrays.items() if name in features}

    @cached_property
    def _arrays(self) -> dict[str, tuple[Floats, Floats]]:
        return {name: (np.array(one.knots, float), np.array(one.weights, float)) for name, one in self.curves.items()}

    def __call__(self, features: Features) -> Floats:
        count = len(next(iter(features.values())))
        return sum(self.weights(features).values(), np.full(count, self.bias))

    def __add__(self, other: "Curves") -> "Curves":
        curves = dict(self.curves)
        for name, curve in other.curves.items():
            own = curves.get(name, Curve(curve.knots[:1], (0.0,)))
            knots = np.union1d(own.knots, curve.knots)
            curves[name] = Curve.of(knots, np.interp(knots, *own) + np.interp(knots, *curve))
        return Curves(round(self.bias + other.bias, DECIMALS), curves)

    def to_json(self) -> dict[str, Any]:
        return {"bias": self.bias, "features": {name: curve._asdict() for name, curve in self.curves.items()}}

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        """Raises ValueError, with the reason, on anything that `to_json` could not have written."""
        match stored:
            case {"bias": bias, "features": dict(features)} if _are_numbers([bias]):
                return cls(bias, {name: _curve(name, curve) for name, curve in features.items()})
        raise ValueError("a set of curves lacks its bias or its features")


NO_CURVES = Curves(0, {})


@cache
def shipped_curves(name: str) -> Curves:
    return Curves.from_json(loads(files("docsum_gui.models").joinpath(f"{name}.json").read_bytes()))


def best_first(scores: Values) -> Ints:
    """Ties go to the earlier item."""
    return np.argsort(-scores, kind="stable")


def standardized(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-6)


def _curve(name: str, stored: Any) -> Curve:
    match stored:
        case {"knots": [_, *_] as knots, "weights": list(weights)} if len(knots) == len(weights):
            if _are_numbers(knots + weights) and sorted(set(knots)) == knots:
                return Curve(tuple(knots), tuple(weights))
    raise ValueError(f"the feature {name!r} needs ascending knots and as many weights, all of them ordinary numbers")


def _are_numbers(values: list[Any]) -> bool:
    return set(map(type, values)) <= {int, float} and all(map(LARGEST.__ge__, map(abs, values)))
