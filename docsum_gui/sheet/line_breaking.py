"""Where to break a paragraph into lines."""

from collections.abc import Sequence
from math import inf

SQUEEZE = 0.2  # of a space: how much narrower it may be set
RUNT = 0.85  # of the measure: a last line that leaves more than this empty looks lost


def break_lines(widths: Sequence[float], space: float, measure: float, balance: bool) -> list[slice]:
    """The breaks with the least sum of squared slack (Knuth and Plass, without hyphens).

    The last line may be short, unless the lines are to `balance`, as those of a title should.
    """
    count = len(widths)
    costs, ends = [inf] * count + [0.0], [count] * count
    for start in reversed(range(count)):
        slack = measure + space
        for end in range(start + 1, count + 1):
            slack -= widths[end - 1] + space
            if slack < -SQUEEZE * space * (end - start - 1) and end > start + 1:
                break
            loose = slack if balance or end < count else slack - RUNT * measure
            cost = costs[end] + max(loose, -2 * slack, 0) ** 2
            if cost <= costs[start]:
                costs[start], ends[start] = cost, end
    lines, start = [], 0
    while start < count:
        lines.append(slice(start, ends[start]))
        start = ends[start]
    return lines
