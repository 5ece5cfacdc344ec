"""A page's Markdown, drawn without losing any of its text."""

from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, MarkdownElement, TableElement
from rich.table import Table

from websearch_core.text.clean import clean

# rich's own parser drops whatever looks like a tag or a link definition.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("reference")
_DEEPEST = _PARSER.options["maxNesting"] - 1  # Past this the parser drops text, at times the rest of the page.


class _FoldedTable(TableElement):
    """Wraps a long word in a cell, which rich would cut."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class WebMarkdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {**Markdown.elements, "table_open": _FoldedTable}

    def __init__(self, text: str) -> None:
        super().__init__("", code_theme="ansi_dark")  # The terminal's own colours suit a light background too.
        self.parsed = _PARSER.parse(clean(text))
        for block in self.parsed:
            _clean(block.children)

    @property
    def is_whole(self) -> bool:
        return all(block.level < _DEEPEST for block in self.parsed)


def _clean(tokens: list[Token] | None) -> None:
    """Parsing turns an entity such as &#x202e; into a character that reorders the screen."""
    for token in tokens or ():
        token.content = clean(token.content)
        _clean(token.children)
