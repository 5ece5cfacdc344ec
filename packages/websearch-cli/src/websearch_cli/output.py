"""Where things go: results to stdout, progress and warnings to stderr. rich is loaded only for a terminal."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from websearch_cli.options import anywhere
from websearch_core import WebsearchError
from websearch_core.models import Progress
from websearch_core.render import render, render_json


def show(result: object) -> None:
    if anywhere("json"):
        write(render_json(result))
    elif _is_terminal(sys.stdout):
        from websearch_cli.terminal.results import show_result

        show_result(result)
    else:
        write(render(result))


def write(text: str) -> None:
    try:
        click.echo(text)
    except OSError as error:
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in {errno.EPIPE, errno.EINVAL}:  # A closed pipe is EINVAL on Windows.
            raise WebsearchError(f"The result could not be written: {error.strerror}.") from None


def remark(text: str) -> None:
    if sys.stderr:  # Were it closed, print would write to stdout.
        print(text, file=sys.stderr, flush=True)  # The spinner replaces sys.stderr, to print above itself.


@contextmanager
def working(first_step: str) -> Iterator[Progress]:
    """Shows core's warnings, and on a terminal a spinner that says what the progress callback last heard."""
    logger, handler = logging.getLogger("websearch"), _Warnings()
    logger.addHandler(handler)
    try:
        if _is_terminal(sys.stderr):
            from websearch_cli.terminal.spinner import spinner

            with spinner(first_step) as progress:
                yield progress
        else:
            yield lambda _: None
    finally:
        logger.removeHandler(handler)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(f"{record.levelname.capitalize()}: {record.getMessage()}")


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()
