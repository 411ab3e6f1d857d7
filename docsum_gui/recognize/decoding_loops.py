"""The compiled beam search over the frames of each word (CTC prefix search, Hannun et al. 2014)."""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import cfunc, double

from docsum_gui.core.words import Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Real: Any = cython.typedef(cython.const[cython.double])
Singles: Any = cython.typedef(cython.const[cython.float][:, ::1])
Indices: Any = cython.typedef(cython.const[Int][:])

BLANK = cython.declare(Whole, 0)  # as in the alphabet
SPACE = cython.declare(Whole, 1)
BEAM = cython.declare(Whole, 12)  # paths that are kept at a frame
LEAST_ODDS = cython.declare(Real, 0.002)  # a symbol that is less likely at a frame is not tried there
LEAST_REST = cython.declare(Real, 0.005)  # of a frame's probability, for further symbols to be looked for
LEAST_SHARE = cython.declare(Real, 0.001)  # of the likeliest path's probability, for another to be followed


@cython.final
@cython.cclass
class _Beam:
    """The likeliest paths so far. A text is a node of a tree, and paths with one text and one last symbol are one."""

    count: Int
    node: Int[12]
    last: Int[12]
    chance: double[12]

    @cfunc
    @cython.exceptval(check=False)
    def add(self, node: Int, last: Int, chance: double) -> cython.void:
        place: Int = 0
        while place < self.count and (self.node[place] != node or self.last[place] != last):
            place += 1
        if place < self.count:
            chance += self.chance[place]
        elif self.count < BEAM:
            self.count += 1
        elif chance > self.chance[BEAM - 1]:
            place = BEAM - 1
        else:
            return
        while place and self.chance[place - 1] < chance:
            self.node[place], self.last[place] = self.node[place - 1], self.last[place - 1]
            self.chance[place] = self.chance[place - 1]
            place -= 1
        self.node[place], self.last[place], self.chance[place] = node, last, chance


@cython.final
@cython.cclass
class _Tree:
    """Texts, each a symbol added to its parent. Node 0 is the empty text."""

    count: Int
    nodes: Int[:, ::1]  # symbol, parent, first child, next sibling

    @cfunc
    @cython.boundscheck(False)
    def child(self, parent: Int, symbol: Int) -> Int:
        node: Int = self.nodes[parent, 2]
        while node and self.nodes[node, 0] != symbol:
            node = self.nodes[node, 3]
        if not node:
            if self.count == self.nodes.shape[0]:
                self.nodes = np.vstack([self.nodes, self.nodes])
            node = self.count
            self.nodes[node, 0], self.nodes[node, 1], self.nodes[node, 2] = symbol, parent, 0
            self.nodes[node, 3], self.nodes[parent, 2] = self.nodes[parent, 2], node
            self.count += 1
        return node


def search(odds: Singles, start: Indices, stop: Indices, settled: double, most: Int) -> tuple[Ints, Ints, Floats]:
    """The spellings of the words that lie in those frames: their symbols, and each one's word and chance.

    A word gets its likeliest spelling, and unless that has the chance `settled`, up to `most` in falling order. The
    symbols of each run backwards, and end in a blank.
    """
    word: Int
    frame: Int
    symbol: Int
    path: Int
    node: Int
    found: Int = 0
    length: Int = 0
    symbols: cython.ushort[::1] = np.empty(most * (np.sum(np.subtract(stop, start)) + len(start)), np.uint16)
    words: Int[::1] = np.empty(most * len(start), np.intp)
    chances: double[::1] = np.empty(most * len(start))
    beam: _Beam = _Beam()
    grown: _Beam = _Beam()
    tree: _Tree = _Tree()
    tree.nodes = np.zeros((256, 4), np.intp)
    tree.nodes[0, 0] = SPACE  # so that no text opens with one
    for word in range(len(start)):
        tree.count, tree.nodes[0, 2], beam.count = 1, 0, 0
        beam.add(0, BLANK, 1)
        for frame in range(start[word], stop[word]):
            grown.count = 0
            row: cython.p_const_float = cython.address(odds[frame, 0])
            rest: double = 1
            for symbol in range(odds.shape[1]):
                if row[symbol] > LEAST_ODDS:
                    _extend(beam, grown, tree, symbol, row[symbol])
                    rest -= row[symbol]
                    if rest < LEAST_REST:
                        break
            if not grown.count:  # no symbol is likely enough
                _extend(beam, grown, tree, BLANK, LEAST_ODDS)
            beam, grown = grown, beam
        grown.count = 0
        for path in range(beam.count):
            node = beam.node[path]
            grown.add(tree.nodes[node, 1] if tree.nodes[node, 0] == SPACE else node, BLANK, beam.chance[path])
        for path in range(1 if grown.chance[0] >= settled else min(grown.count, most)):
            words[found], chances[found] = word, grown.chance[path]
            found += 1
            node = grown.node[path]
            while node:
                symbols[length], node = tree.nodes[node, 0], tree.nodes[node, 1]
                length += 1
            symbols[length] = BLANK
            length += 1
    return np.asarray(symbols)[:length], np.asarray(words)[:found], np.asarray(chances)[:found]


@cfunc
@cython.boundscheck(False)
def _extend(beam: _Beam, grown: _Beam, tree: _Tree, symbol: Int, odds: double) -> cython.void:
    """Add each path, with that symbol at the next frame, to `grown`."""
    path: Int
    for path in range(beam.count):
        chance: double = beam.chance[path] * odds
        if path and chance < LEAST_SHARE * beam.chance[0]:
            break
        node: Int = beam.node[path]
        if symbol == SPACE:
            grown.add(node if tree.nodes[node, 0] == SPACE else tree.child(node, SPACE), BLANK, chance)
        else:
            grown.add(
                node if symbol == BLANK or symbol == beam.last[path] else tree.child(node, symbol), symbol, chance
            )
