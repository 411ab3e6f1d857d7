import io
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.words import Words
from docsum_gui.jobs.ipc import Message


def sent(value):
    Message.of(value).send(pipe := io.BytesIO())
    return pipe.getvalue()


def test_arrays_of_any_size_and_order_arrive_whole_and_writable():
    large = np.arange(60_000, dtype=np.float32).reshape(-1, 4)
    arrays = [large, large.T, large[::2], large[:3], large[:0]]
    message = Message.receive(io.BytesIO(sent((arrays, b"x" * 200_000))))
    arrived, text = message.open()
    assert message.arrays, "large arrays were copied into the pickle"
    assert text == b"x" * 200_000
    assert all(np.array_equal(new, old) and new.flags.writeable for new, old in zip(arrived, arrays, strict=True))


def test_a_parcel_cut_short_is_not_padded_with_zeros():
    with pytest.raises(EOFError):
        Message.receive(io.BytesIO(sent(np.ones(50_000))[:-1]))


def test_a_books_words_travel_as_a_few_objects_and_read_the_same():
    text = ("Où", "", "two\nlines", *(f"w{number}" for number in range(10_000)))
    stream = sent(replace(Words.none(), text=text))
    arrived = Message.receive(io.BytesIO(stream)).open().text
    assert b"w7w8w9" in stream
    assert tuple(arrived) == text
    assert (arrived[0], arrived[-1], arrived[1:4], len(arrived)) == ("Où", "w9999", text[1:4], len(text))
