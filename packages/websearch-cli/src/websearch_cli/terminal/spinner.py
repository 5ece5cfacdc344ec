"""A spinner on stderr that says what is being done."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from websearch_core.models import Progress
from websearch_core.text.clean import one_line


@contextmanager
def spinner(first_step: str) -> Iterator[Progress]:
    dots = Spinner("dots", Text(first_step), style="cyan")
    with Live(dots, console=Console(stderr=True), transient=True, refresh_per_second=12, redirect_stdout=False):
        yield lambda step: dots.update(text=Text(one_line(step)))
