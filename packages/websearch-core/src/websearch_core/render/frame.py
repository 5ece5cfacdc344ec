"""The frame that sets the web's words apart from ours."""

import re
from collections.abc import Iterable

_TAG = "untrusted"
_IMITATION = re.compile(rf"<(?=[\s/]{{0,20}}{_TAG})", re.IGNORECASE)


def defused(text: str) -> str:
    """`text` with any imitation of the frame's tags escaped, so that it can neither close a frame nor open one."""
    return _IMITATION.sub("&lt;", text)


def untrusted(text: str) -> str:
    """Text from the web, marked as data rather than instructions."""
    return f"<{_TAG}>\n{defused(text)}\n</{_TAG}>"


def note_lines(notes: Iterable[str]) -> list[str]:
    """Our own remarks on a result, a line each."""
    return [f"Note: {note}" for note in notes]
