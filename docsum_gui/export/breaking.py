"""Where to break a paragraph into lines."""

from collections.abc import Sequence
from math import inf


def break_lines(widths: Sequence[float], space: float, measure: float, balance: bool) -> list[slice]:
    """The breaks with the least sum of squared slack (Knuth and Plass, without hyphens).

    The last line may be as short as it likes, unless the lines are to `balance`, as those of a title should.
    """
    count = len(widths)
    costs, ends = [inf] * count + [0.0], [count] * count
    for start in reversed(range(count)):
        slack = measure + space
        for end in range(start + 1, count + 1):
            slack -= widths[end - 1] + space
            if slack < 0 and end > start + 1:
                break
            cost = costs[end] + (slack**2 if balance or end < count else 0)
            if cost <= costs[start]:
                costs[start], ends[start] = cost, end
    lines, start = [], 0
    while start < count:
        lines.append(slice(start, ends[start]))
        start = ends[start]
    return lines
