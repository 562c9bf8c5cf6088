import json
import pickle
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.sandbox.replies import BadReply, decode, encode, is_complete


def forged(value, arrays=b""):
    text = value if isinstance(value, bytes) else json.dumps(value).encode()
    return bytearray(struct.pack("<QQ", len(text), len(arrays)) + text + arrays)


def array(dtype, shape):
    return {"rows": {"\0array": [dtype, shape]}}


@pytest.mark.parametrize(
    "rows",
    [
        np.arange(6.0).reshape(2, 3).T,
        np.array([True, False]),
        np.array(["Adélie", "", "Gentoo"]),
        np.array([], dtype=np.int32),
        np.array([], dtype="U3"),
        np.array(7, dtype=np.uint8),
    ],
    ids=repr,
)
def test_arrays_come_back_as_they_went(rows):
    message = bytearray(encode({"nested": [np.ones(2), rows], "score": np.float32(0.5)}))
    assert is_complete(message)
    assert not is_complete(message[:-1])
    reply = decode(message)
    np.testing.assert_array_equal(reply["nested"][1], rows, strict=True)
    assert reply["score"] == 0.5


def test_an_array_of_objects_cannot_be_sent():
    with pytest.raises(TypeError, match="object"):
        encode({"rows": np.array([{}])})


@pytest.mark.parametrize(
    "message",
    [
        forged(pickle.dumps({})),
        forged(b"[" * 100_000),
        forged(b'{"deep": ' + b"[" * 50 + b"]" * 50 + b"}"),
        forged({}, b"left over"),
        forged(array("|O", [1]), bytes(8)),
        forged(array("<f8", [2]), bytes(8)),
        forged(array("<f8", [-1]), bytes(8)),
        forged(array("<f8", [100_000_000, 0])),
        forged(array("<U0", [100_000_000])),
    ],
    ids=range(9),
)
def test_a_forged_reply_is_refused(message):
    with pytest.raises(BadReply):
        decode(message)


def test_text_is_made_storable():
    codes = np.array([65, 0, 0xD800, 0x110000, 0], dtype="<u4")
    reply = decode(forged({"a\0": ["\ud800"], **array("<U5", [1])}, codes.tobytes()))
    assert reply["a\ufffd"] == ["\ufffd"]
    assert reply["rows"].tolist() == ["A\ufffd\ufffd\ufffd"]


def test_true_is_always_one():
    assert decode(forged(array("|b1", [2]), b"\x07\x00"))["rows"].tobytes() == b"\x01\x00"


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@given(
    st.sampled_from(["<f8", "|b1", "<U1", "<U9999999"]) | anything,
    st.lists(st.integers(0, 2), max_size=40) | anything,
    st.binary(max_size=8),
)
def test_any_description_gives_a_plain_array_or_a_refusal(dtype, shape, data):
    with suppress(BadReply):
        assert decode(forged(array(dtype, shape), data))["rows"].dtype.kind in "fbU"
