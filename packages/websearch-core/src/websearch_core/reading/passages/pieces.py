"""Cutting a page into the pieces that are ranked, and joining chosen pieces into passages."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from websearch_core.models import Heading, Passage
from websearch_core.reading.passages.blocks import Block, blocks, last_break
from websearch_core.reading.passages.outline import heading_at

_PIECE_CHARS = 600
_TABLE_HEADER = re.compile(r".*+\n[ \t>]*+\|[ :|]*+-[-:| ]*+(?=\r?\n)")
_ROW = re.compile(r".+")
_VISIBLE = re.compile(r"^[ \t]*+\S|\S", re.MULTILINE)


class Piece(NamedTuple):
    """A span of the page. Rows of a table carry the span of its `header`."""

    start: int
    end: int
    path: tuple[str, ...]
    header: tuple[int, int] | None = None


def cut(markdown: str, *, longest: int, with_headings: bool = True) -> list[Piece]:
    """The pieces of `markdown` in order. A code block or a table row is divided only if it exceeds `longest`."""
    size = min(_PIECE_CHARS, longest)
    pieces: list[Piece] = []
    trail: list[Heading] = []
    path: tuple[str, ...] = ()
    for block in blocks(markdown) if with_headings else [Block("prose", 0, len(markdown))]:
        if block.kind == "heading":
            heading = heading_at(markdown, block)
            trail = [*(outer for outer in trail if outer.level < heading.level), heading]
            path = tuple(outer.title for outer in trail)
        header = _header(markdown, block, longest - size)
        room = longest - (header[1] - header[0] if header else 0)
        for start, end in _spans(markdown, block, size, room):
            piece = Piece(start, end, path, header)
            if pieces and end - pieces[-1].start <= size and _adjoins(markdown, pieces[-1], piece):
                pieces[-1] = pieces[-1]._replace(end=end)
            else:
                pieces.append(piece)
    return pieces


def join(markdown: str, pieces: Iterable[Piece]) -> list[Passage]:
    """`pieces` and their tables' headers in page order, with neighbours run together."""
    chosen = set(pieces)
    chosen |= {Piece(*piece.header, piece.path) for piece in chosen if piece.header}
    runs: list[Piece] = []
    for piece in sorted(chosen, key=lambda piece: piece.start):
        if runs and _adjoins(markdown, runs[-1], piece):
            runs[-1] = runs[-1]._replace(end=max(runs[-1].end, piece.end))
        else:
            runs.append(piece)
    return [Passage(markdown[run.start : run.end], run.start, list(run.path)) for run in runs]


def _adjoins(markdown: str, one: Piece, two: Piece) -> bool:
    """Whether `two` goes on from `one` in the same section."""
    return one.path == two.path and two.start - one.end < 40 and not markdown[one.end : two.start].strip()


def _header(markdown: str, block: Block, room: int) -> tuple[int, int] | None:
    match = block.kind == "table" and _TABLE_HEADER.match(markdown, block.start, block.end)
    return match.span() if match and len(match[0]) <= room else None


def _spans(markdown: str, block: Block, size: int, longest: int) -> Iterator[tuple[int, int]]:
    kind, start, end = block
    if kind == "table" and end - start > size:
        for row in _ROW.finditer(markdown, start, end):
            yield from _divided(markdown, *row.span(), longest if len(row[0]) <= longest else size)
    elif kind == "code" and end - start <= longest:
        yield start, end
    elif kind == "code":
        # Without the fences: half a pair would turn the text after it into code.
        first_line_end = markdown.find("\n", start, end)
        last_line_start = markdown.rfind("\n", start, end)
        closed = first_line_end < last_line_start and not markdown[last_line_start:end].strip("\n\r\t >`~")
        yield from _divided(markdown, max(start, first_line_end), last_line_start if closed else end, size)
    else:
        yield from _divided(markdown, start, end, size)


def _divided(markdown: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Spans of at most `size` characters that keep their indentation and shed other white space at either end."""
    while visible := _VISIBLE.search(markdown, start, end):
        start = visible.start() if len(visible[0]) <= size // 4 else visible.end() - 1
        stop = end if end - start <= size else last_break(markdown, start + size // 4, start + size)
        yield start, start + len(markdown[start:stop].rstrip())
        start = stop
