"""Sends pickled values between processes, through a pipe.

Copying a book's arrays into and out of a pickle would hold the interpreter's lock, and so stall the window. Large
arrays therefore travel beside the pickle, straight from and into their own memory.
"""

import pickle
from dataclasses import dataclass, field
from typing import IO, Any, Self

LARGE = 1 << 16  # bytes; smaller arrays are not worth a read of their own

Chunk = bytes | bytearray | memoryview


@dataclass
class Message:
    """One pickled value, with its large arrays beside it."""

    pieces: list[Chunk] = field(default_factory=list)  # of the pickle
    arrays: list[Chunk] = field(default_factory=list)

    @classmethod
    def of(cls, value: object) -> Self:
        message = cls()
        pickle.dump(value, message, pickle.HIGHEST_PROTOCOL, buffer_callback=message._set_aside)
        return message

    def open(self) -> Any:
        stream = self.pieces[0] if len(self.pieces) == 1 else b"".join(self.pieces)
        return pickle.loads(stream, buffers=self.arrays)

    def send(self, pipe: IO[bytes]) -> None:
        pickle.dump([sum(map(len, self.pieces)), *map(len, self.arrays)], pipe)
        pipe.writelines([*self.pieces, *self.arrays])
        pipe.flush()

    @classmethod
    def receive(cls, pipe: IO[bytes]) -> Self:
        chunks: list[Chunk] = []
        for size in pickle.load(pipe):
            chunks.append(chunk := bytearray(size))
            if pipe.readinto(chunk) < size:  # type: ignore[attr-defined]
                raise EOFError
        return cls(chunks[:1], chunks[1:])

    def write(self, piece: Chunk) -> None:
        """Take a piece from the pickler. Other threads get their turn at each call."""
        self.pieces.append(bytes(piece))

    def _set_aside(self, buffer: pickle.PickleBuffer) -> bool:
        """Answers whether the array should stay in the pickle."""
        if is_large := buffer.raw().nbytes >= LARGE:
            self.arrays.append(buffer.raw())
        return not is_large
