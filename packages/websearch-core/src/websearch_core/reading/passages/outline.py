"""A page's headings: listing them compactly, and finding the place that a URL's fragment names."""

import re
from collections.abc import Sequence
from itertools import islice
from urllib.parse import unquote, urlsplit

from websearch_core.models import Document, Heading
from websearch_core.reading.passages.blocks import Block, blocks, without_link_targets
from websearch_core.text.clean import one_line

MOST_LINES = 30
_TITLE_CHARS = 70
_MARKUP = re.compile(r"[(\[]+edit[)\]]+\s*$|[\[\]`]|\*\*|\\(?=\W|_)| #+\s*$")
# In these files a line that starts with "# " is a comment.
_SOURCE_FILE = re.compile(
    r"(\.(bash|cfg|conf|ini|mk|ps1|pyi?|r|rb|sh|tf|toml|ya?ml|zsh)|/(Docker|Make)file)$", re.IGNORECASE
)


def has_headings(document: Document) -> bool:
    """False for source code whose comments look like headings."""
    return not _SOURCE_FILE.search(urlsplit(document.url).path)


def heading_at(markdown: str, block: Block) -> Heading:
    """The heading that `block` holds, with a short title free of markup."""
    marks, title = markdown[block.start : min(block.end, block.start + 1000)].replace("\t", " ").split(" ", 1)
    return Heading(len(marks), one_line(_MARKUP.sub("", without_link_targets(title)), _TITLE_CHARS), block.start)


def headings(markdown: str) -> list[Heading]:
    return [heading_at(markdown, block) for block in blocks(markdown) if block.kind == "heading"]


def compact(outline: Sequence[Heading]) -> list[Heading]:
    """As many whole levels of `outline` as make a short list. If those say little, an even sample of the next too."""
    kept: list[Heading] = []
    for level in sorted({heading.level for heading in outline}):
        peers = [heading for heading in outline if heading.level == level]
        room = MOST_LINES - len(kept)
        if len(peers) > room:
            if len(kept) < MOST_LINES // 3:
                kept += [peers[place * len(peers) // room] for place in range(room)]
            break
        kept += peers
    return sorted(kept, key=lambda heading: heading.offset)


def outline_lines(outline: Sequence[Heading]) -> list[str]:
    """Each heading after its offset, indented by level."""
    top = min((heading.level for heading in outline), default=0)
    return [f"{' ' * (heading.level - top)}{heading.offset} {heading.title}" for heading in outline]


def fragment_offset(document: Document, fragment: str) -> int | None:
    """Where `#fragment` points: an anchor of the page, a heading's slug, `page=3` of a PDF or line `L10`."""
    name = unquote(fragment)
    for spelling in (fragment, name, f"user-content-{name}"):  # GitHub prefixes the anchors of a README.
        if spelling in document.anchors:
            return document.anchors[spelling]
    if line := re.fullmatch(r"L(\d{1,7})(?:[-C]\S*)?", name):
        starts = re.finditer("^", document.markdown, re.MULTILINE)
        return next((start.start() for start in islice(starts, max(0, int(line[1]) - 1), None)), None)
    wanted = _letters(name.partition("&")[0])
    for heading in headings(document.markdown) if wanted else ():
        title = _letters(heading.title)
        if title == wanted or (heading.title.endswith("…") and wanted.startswith(title)):
            return heading.offset
    return None


def _letters(title: str) -> str:
    """Sites disagree on how punctuation appears in a slug, so it is left out."""
    return "".join(filter(str.isalnum, title.casefold()))
