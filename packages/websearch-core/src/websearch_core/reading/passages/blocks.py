"""Finding the headings, code blocks and tables of Markdown, and good places to cut the text between them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

# Code and tables may stand inside a list item or a quotation. A fence that is never closed runs to the end.
# The title of a boxed note is not a heading: the text after the box does not belong to it.
_BLOCK = re.compile(
    r"""^(?:
        (?P<heading> \#{1,6} [ \t]++ (?! (?:Note|Tip|Warning|Caution|Important) \r?$ ) \S.* )
      | (?P<code> [ \t>]*+ (?:(?:[-*+:]|\d{1,9}[.)])[ ]++)? (?P<fence> `{3,}+(?!.*`) | ~{3,}+ ) .*+
            (?: \n (?! [ \t>]*+ (?P=fence) [`~]*+ [ \t\r]*+ $ ) .*+ )*+ (?:\n.*+)? )
      | (?P<table> [ \t>]*+ \| .*+ (?: \n [ \t>]*+ \| .*+ )*+ )
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MOST_BLOCKS = 100_000  # Each costs memory however small it is, so any more are read as prose.
# Each pattern finds the last break of its kind. The strongest kind comes first.
_BREAKS = [
    re.compile(f"(?s:.*)(?:{kind})")
    for kind in (
        r"\n\n(?=#{1,6} |.+\n: )",  # Before a heading or a defined term.
        r"(?<!:)\n\n(?!\s)",  # Between paragraphs, unless the first introduces the second.
        r"\n(?![\s:])",
        r"\n",
        r"""[.!?]["'”’)\]*]{0,3} (?![a-z])|[。！？][”」）]?""",
        r"[;,] |[；，、;,]",
        r"\s",
    )
]
_LINK_TARGET = re.compile(r"\]\((?:[^()\s]|\([^()\s]*+\))*+\)")


class Block(NamedTuple):
    kind: str  # "heading", "code", "table" or "prose"
    start: int
    end: int


def blocks(markdown: str) -> Iterator[Block]:
    """All of `markdown` in order. Whatever lies between two blocks of the other kinds is one block of prose."""
    position = 0
    for match in islice(_BLOCK.finditer(markdown), _MOST_BLOCKS):
        yield Block("prose", position, match.start())
        yield Block(match.lastgroup or "prose", *match.span())
        position = match.end()
    yield Block("prose", position, len(markdown))


def last_break(text: str, earliest: int, latest: int) -> int:
    """The best place to cut `text` after `earliest` and no later than `latest`."""
    if latest >= len(text):
        return len(text)
    return next((match.end() for kind in _BREAKS if (match := kind.match(text, earliest, latest))), latest)


def without_link_targets(markdown: str) -> str:
    """`markdown` with `[text](url)` reduced to `[text]`."""
    return _LINK_TARGET.sub("]", markdown)
