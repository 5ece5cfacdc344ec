"""Where one message on stdio ends and the next begins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from websearch_core.errors import WebsearchError

MAX_MESSAGE_BYTES = 4 * 1024 * 1024  # The SDK's limit over HTTP.
MAX_HEADER_BYTES = 8192
_LENGTH = b"content-length"
_BOM = b"\xef\xbb\xbf"  # PowerShell and .NET start a pipe with one.
_TOO_LARGE = f"A message on stdin is larger than the limit of {MAX_MESSAGE_BYTES} bytes."


class FramingError(WebsearchError):
    """The input cannot be split into messages, so nothing after it can be trusted."""


@dataclass(frozen=True)
class Framing:
    """`read` gives the next message, or None at the end of the stream. `frame` gives the bytes that send one."""

    read: Callable[[BinaryIO], bytes | None]
    frame: Callable[[bytes], bytes]


def _read_line(stream: BinaryIO) -> bytes | None:
    while line := stream.readline(MAX_MESSAGE_BYTES + 1):
        if len(line) > MAX_MESSAGE_BYTES:
            raise FramingError(_TOO_LARGE)
        message = line.removeprefix(_BOM).strip()
        if message[: len(_LENGTH)].lower() == _LENGTH:
            raise FramingError("The client sends Content-Length headers. Add --framing content-length.")
        if message:
            return message
    return None


def _read_counted(stream: BinaryIO) -> bytes | None:
    if not (headers := _read_headers(stream)):
        return None
    digits = headers.get(_LENGTH, b"")
    if not digits.isdigit():
        raise FramingError("A message on stdin has no Content-Length header with a number of bytes.")
    if len(digits) > 20 or (length := int(digits)) > MAX_MESSAGE_BYTES:
        raise FramingError(_TOO_LARGE)
    if len(body := stream.read(length)) < length:
        raise FramingError(f"Stdin closed {len(body)} bytes into a message of {length}.")
    return body


def _read_headers(stream: BinaryIO) -> dict[bytes, bytes]:
    headers: dict[bytes, bytes] = {}
    room = MAX_HEADER_BYTES
    while raw := stream.readline(room + 1):
        line = raw.removeprefix(_BOM).strip()
        if line.startswith(b"{"):
            raise FramingError("The client sends JSON with no header before it. Remove --framing content-length.")
        if (room := room - len(raw)) < 0:
            raise FramingError(f"The headers of a message on stdin pass the limit of {MAX_HEADER_BYTES} bytes.")
        if line:
            name, _, value = line.partition(b":")
            headers[name.strip().lower()] = value.strip()
        elif headers:
            break
    return headers


FRAMINGS = {
    "lines": Framing(_read_line, lambda message: message + b"\n"),
    "content-length": Framing(_read_counted, lambda message: b"Content-Length: %d\r\n\r\n%b" % (len(message), message)),
}
