import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_mcp.framing import FRAMINGS, MAX_HEADER_BYTES, MAX_MESSAGE_BYTES, FramingError

LINES, COUNTED = FRAMINGS["lines"], FRAMINGS["content-length"]
BOM = b"\xef\xbb\xbf"
json_lines = st.text().map(lambda text: b"{%b}" % text.replace("\n", "").encode())
fragments = st.sampled_from([b"Content-Length", b":", b" ", b"\r\n", b"\n", b"2", b"-", b"9" * 5000, b"{}", BOM])


class Trickle(io.RawIOBase):
    """A pipe that delivers `size` bytes at a time."""

    def __init__(self, data, size):
        self.data, self.size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(buffer[: self.size])


def messages(framing, data, size=65536):
    stream = io.BufferedReader(Trickle(data, size))
    return list(iter(lambda: framing.read(stream), None))


def test_the_length_counts_bytes():
    assert COUNTED.frame('"潮"'.encode()) == b'Content-Length: 5\r\n\r\n"\xe6\xbd\xae"'


@given(st.lists(st.binary()), st.integers(1, 50))
def test_any_bodies_survive_however_the_pipe_splits_them(bodies, size):
    assert messages(COUNTED, b"".join(map(COUNTED.frame, bodies)), size) == bodies


@given(st.lists(json_lines), st.integers(1, 50))
def test_any_lines_survive_however_the_pipe_splits_them(lines, size):
    assert messages(LINES, b"".join(map(LINES.frame, lines)), size) == lines


@given(st.binary(min_size=1), st.data())
def test_part_of_a_message_is_never_taken_for_the_whole(body, data):
    whole = COUNTED.frame(body)
    with pytest.raises(FramingError):
        messages(COUNTED, whole[: data.draw(st.integers(1, len(whole) - 1))])


@pytest.mark.parametrize("name", FRAMINGS)
@given(st.lists(fragments | st.binary(max_size=8)).map(b"".join))
def test_noise_gives_its_own_bytes_or_a_framing_error(name, noise):
    with suppress(FramingError):
        assert all(message in noise for message in messages(FRAMINGS[name], noise))


@pytest.mark.parametrize(
    ("framing", "data"),
    [
        (COUNTED, b"content-length:2\n\n{}"),
        (COUNTED, b"Content-Type: application/json\r\nCONTENT-LENGTH:  2 \r\n\r\n{}"),
        (COUNTED, b"\r\nContent-Length: 2\r\n\r\n{}\r\n"),
        (COUNTED, BOM + b"Content-Length: 2\r\n\r\n{}"),
        (LINES, BOM + b"{}\r\n\r\n"),
        (LINES, b"\n{}"),
    ],
)
def test_loose_spellings_are_understood(framing, data):
    assert messages(framing, data) == [b"{}"]


@pytest.mark.parametrize(
    ("framing", "data", "cause"),
    [
        (COUNTED, b"Content-Type: text\r\n\r\n{}", "no Content-Length"),
        (COUNTED, b"Content-Length: -2\r\n\r\n{}", "no Content-Length"),
        (COUNTED, b"Content-Length: %d\r\n\r\n" % (MAX_MESSAGE_BYTES + 1), "larger than"),
        (COUNTED, b"Content-Length: %b\r\n\r\n" % (b"9" * 5000), "larger than"),
        (COUNTED, b"A: b\r\n" * MAX_HEADER_BYTES, "headers"),
        (COUNTED, b'{"jsonrpc": "2.0"}\n', "Remove --framing"),
        (LINES, b"Content-Length: 2\r\n\r\n{}", "Add --framing"),
    ],
    ids=range(7),
)
def test_what_cannot_be_split_names_its_cause(framing, data, cause):
    with pytest.raises(FramingError, match=cause):
        messages(framing, data)


@pytest.mark.parametrize(("framing", "limit"), [(LINES, MAX_MESSAGE_BYTES), (COUNTED, MAX_HEADER_BYTES)])
def test_an_endless_line_is_read_only_to_the_limit(framing, limit):
    stream = io.BytesIO(b"x" * 2 * limit)
    with pytest.raises(FramingError, match="limit"):
        framing.read(stream)
    assert stream.tell() == limit + 1
