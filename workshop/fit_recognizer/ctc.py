"""The gradient of the CTC loss (Graves et al., 2006). Without logarithms it is several times as fast as PyTorch's."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.core.words import Floats, Ints

FLOOR = 1e-6  # the least probability of a symbol, so that a phrase's product stays within a double


def subtract_alignments(odds: Floats, edges: Ints, texts: Sequence[Ints], least: float | Floats) -> Floats:
    """Turn each frame's probabilities into the gradient of its logits, in place, and return each text's probability.

    Text i lies between frames `edges[i]` and `edges[i + 1]`. One that is less likely than `least` gets no gradient.
    """
    lengths, sizes = np.diff(edges), np.array([len(text) for text in texts])
    # The states of all texts lie in one row: two that are never entered, then blank, symbol, blank, ..., blank.
    owner = np.repeat(np.arange(len(texts)), 2 * sizes + 3)
    first = np.flatnonzero(np.diff(owner, prepend=-1)) + 2
    last = first + 2 * sizes
    step = np.arange(len(owner)) - first[owner]
    is_symbol = (step > 0) & (step % 2 == 1)
    symbol = np.zeros(len(owner), int)
    symbol[is_symbol] = np.concatenate(texts)
    time = np.arange(lengths.max())[:, None]
    live = (time < lengths[owner]) & (step >= 0)
    cells = np.where(live, (edges[owner] + time) * odds.shape[1] + symbol, 0)
    emitted = (odds.ravel()[cells] + np.float32(FLOOR)) * live

    skips = (is_symbol[2:] & (symbol[2:] != symbol[:-2])).astype(float)  # a blank must part equal symbols
    forward, backward = np.zeros((2, *emitted.shape))
    forward[0] = emitted[0] * (step < 2)
    for before, now, own in zip(forward, forward[1:], emitted[1:], strict=False):
        now[2:] = (before[2:] + before[1:-1] + skips * before[:-2]) * own[2:]
    backward[lengths - 1, last] = backward[lengths - 1, last - 1] = 1
    for now, after, own in zip(backward[-2::-1], backward[::-1], emitted[::-1], strict=False):
        onward = after * own
        now[2:] += onward[2:]
        now[1:-1] += onward[2:]
        now[:-2] += skips * onward[2:]

    total = forward[lengths - 1, last] + forward[lengths - 1, last - 1]
    possible = total > least
    forward *= backward
    forward *= (possible / np.where(possible, total, 1))[owner]
    passed = forward > 1e-5
    odds[edges[-1] :] = 0
    odds[: edges[-1]][np.repeat(~possible, lengths)] = 0
    np.subtract.at(odds.ravel(), cells[passed], forward[passed].astype(odds.dtype))
    return total
