"""Changing a user's file safely."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

from w3lib.encoding import html_to_unicode


class LeftAloneError(Exception):
    """A file cannot be changed safely. The message completes "because it ...", and never quotes the file."""


def read_text(path: Path) -> str:
    """The file's text, which is empty if there is no file."""
    try:
        _, text = html_to_unicode("charset=utf-8", path.read_bytes())  # A BOM wins, as from Notepad or PowerShell.
    except FileNotFoundError:
        return ""
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise LeftAloneError("is not UTF-8 text")
    return text


def replace_text(path: Path, text: str, *, private: bool = False) -> Path | None:
    """Put `text` in place in one step, and return the old file's backup. A new or `private` file gets mode 600."""
    target = path.resolve()  # A symlink stays one.
    existed = target.exists()
    if existed and not os.access(target, os.W_OK):
        raise LeftAloneError("is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    backup = None
    if existed:
        names = (path.with_name(f"{path.name}.websearch-{number}.bak") for number in itertools.count(1))
        backup = next(name for name in names if not os.path.lexists(name))
        _write(backup, target.read_bytes())
    # The handler writes half a surrogate pair as the escape that it was in JSON.
    _write(target, text.encode(errors="backslashreplace"), keep_mode=existed and not private)
    return backup


def _write(path: Path, data: bytes, *, keep_mode: bool = False) -> None:
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        if keep_mode:
            shutil.copymode(path, draft)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
