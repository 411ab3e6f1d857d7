import io

import numpy as np
import pytest

from docsum_gui.workers.parcels import Parcel


def sent(value):
    Parcel.of(value).send(pipe := io.BytesIO())
    return pipe.getvalue()


def test_arrays_of_any_size_and_order_arrive_whole_and_writable():
    large = np.arange(60_000, dtype=np.float32).reshape(-1, 4)
    arrays = [large, large.T, large[::2], large[:3], large[:0]]
    parcel = Parcel.receive(io.BytesIO(sent((arrays, b"x" * 200_000))))
    arrived, text = parcel.open()
    assert parcel.arrays, "large arrays were copied into the pickle"
    assert text == b"x" * 200_000
    assert all(np.array_equal(new, old) and new.flags.writeable for new, old in zip(arrived, arrays, strict=True))


def test_a_parcel_cut_short_is_not_padded_with_zeros():
    with pytest.raises(EOFError):
        Parcel.receive(io.BytesIO(sent(np.ones(50_000))[:-1]))
