"""Results laid out for reading."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from websearch_core.answers.models import Answer
from websearch_core.models import Page, Passage, SearchResponse
from websearch_core.render import answer as answers
from websearch_core.render import render
from websearch_core.render.search import headline
from websearch_core.research.models import Research
from websearch_core.text.clean import clean, one_line

Parts = Iterator[RenderableType]
_WIDEST = 120


def show_result(result: object) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for part in _layout(result):
        # Links and code are left for the terminal to wrap, so that they can still be copied whole.
        verbatim = isinstance(part, Text) and part.no_wrap is True
        console.print(part, width=None if verbatim else _WIDEST, soft_wrap=verbatim)


def _layout(result: object) -> Parts:
    match result:
        case SearchResponse():
            return _search(result)
        case Page():
            return _page(result)
        case Research():
            return _research(result)
        case Answer():
            return _answer(result)
    return iter([Text(clean(render(result)), no_wrap=True)])


def _search(response: SearchResponse) -> Parts:
    for number, row in enumerate(response.results, 1):
        yield from _source(f"{number}. ", row.title, row.url, row.published_at)
        if row.snippet:
            yield _indented(Text(one_line(row.snippet)), len(f"{number}. "))
        yield ""
    yield from _notes(response.notes)
    yield Text(headline(response), "dim")


def _page(page: Page) -> Parts:
    from websearch_core.reading.passages.outline import outline_lines
    from websearch_core.render.page import OUTLINE_TITLE

    yield from _source("", page.title, page.url, page.published_at)
    yield ""
    if not page.title:  # Source code, JSON or plain text, whose lines and underscores must stay as they are.
        yield Text(clean(page.markdown).rstrip() + "\n", no_wrap=True)
    elif page.passages:
        yield from _passages(page.passages, 0)
    elif page.markdown:
        yield from (_markdown(page.markdown), "")
    if page.outline:
        yield Text(OUTLINE_TITLE, "bold")
        yield Text(clean("\n".join(outline_lines(page.outline))) + "\n")
    yield from _notes(page.notes)
    yield Text(f"Reader: {page.reader}{' (cached)' * page.cached}. {_way_on(page)}".rstrip(), "dim")


def _way_on(page: Page) -> str:
    if page.passages:
        return f"Best passages of {page.total_chars:,} characters. To read around one, use --offset N without --query."
    if page.next_offset is None:
        return ""
    left = page.total_chars - page.next_offset
    return f"{left:,} more characters: pick from them with --query TEXT, or go on with --offset {page.next_offset}"


def _research(research: Research) -> Parts:
    for number, source in enumerate(research.sources, 1):
        yield from _source(f"[{number}] ", source.title, source.url, source.published_at)
        yield ""
        yield from _passages(source.passages, len(f"[{number}] "))
    for page in research.unread:
        yield Text(one_line(f"Not read: {page.url}: {page.reason}"), "dim")
    yield from _notes(research.notes)


def _answer(answer: Answer) -> Parts:
    yield from (_markdown(answer.text), "")
    for source in answer.sources:
        label = f"[{source.number}] "
        yield from _source(label, source.title, source.url, source.published_at)
        for passage in answers.closest_passages(source, answer.citations):
            yield _indented(Text.assemble(("Closest passage: ", "dim"), one_line(passage)), len(label))
        yield ""
    yield from _notes([*answers.warnings_of(answer), *answer.notes])
    yield Text(answers.headline(answer), "dim" if answer.status == "complete" else "yellow")


def _source(label: str, title: str, url: str, date: str | None) -> Parts:
    link = Style(link=quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace"))
    if title:
        yield Text.assemble(label, (one_line(title), link + Style(bold=True)), (f"  {date}" if date else "", "dim"))
    yield Text.assemble(" " * len(label) if title else label, (one_line(url), link + Style(color="cyan")), no_wrap=True)


def _passages(passages: Iterable[Passage], indent: int) -> Parts:
    for passage in passages:
        yield _indented(Text(one_line(f"[offset {passage.offset}] {' > '.join(passage.path)}"), "dim"), indent)
        yield _indented(_markdown(passage.text), indent)
        yield ""


def _notes(notes: Iterable[str]) -> Parts:
    return (Text.assemble(("Note: ", "yellow"), one_line(note)) for note in notes)


def _indented(part: RenderableType, indent: int) -> Padding:
    return Padding.indent(part, indent)


def _markdown(text: str) -> RenderableType:
    from websearch_cli.terminal.markdown import WebMarkdown  # A search need not load the parser and the lexers.

    drawn = WebMarkdown(text)
    return drawn if drawn.is_whole else Text(clean(text))
