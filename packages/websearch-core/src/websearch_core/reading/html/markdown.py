"""Writing the kept blocks as one Markdown document."""

from collections.abc import Container, Sequence

from websearch_core.reading.html.blocks import END, Block, Cell, Code, Indent, Mark, Table
from websearch_core.reading.html.escaping import backticks_around, escape_line_starts
from websearch_core.reading.html.inline import InlineWriter
from websearch_core.reading.html.limits import Limit
from websearch_core.reading.html.tables import grid
from websearch_core.text.clean import clean, normalized

# A section's id still leads to the section when its first few blocks are dropped.
_ANCHOR_REACH = 3


def write(
    blocks: Sequence[Block], kept: Container[Block], inline: InlineWriter, post_starts: Container[Block] = ()
) -> tuple[str, dict[str, int]]:
    """The Markdown of the `kept` blocks, and the offset in it that each element id leads to."""
    # As a string, one emoji would make each character take four bytes.
    written = bytearray()
    anchors: dict[str, int] = {}
    # An unnumbered item with a heading is a section or a post, whatever its tag.
    sections = {i for block in blocks if block.box.heading for i in block.box.indents if i.marker == "- "}
    started: set[Indent] = set()
    previous: Block | None = None
    above: Sequence[Indent] = ()
    length = unanchored = 0
    for index, block in enumerate(blocks):
        if block not in kept or not (text := normalized("NFC", _body(block, inline))):
            continue
        indents = block.box.indents and tuple(indent for indent in block.box.indents if indent not in sections)
        if previous is None:
            gap = ""
        elif _defines(block, previous) and indents == above:
            gap, text = "\n", f": {text}"
        elif indents:
            gap = _gap(above, indents, started)
        else:
            gap = "\n\n---\n\n" if block in post_starts and not block.box.heading else "\n\n"
        for passed in blocks[max(unanchored, index - _ANCHOR_REACH) : index + 1]:
            for name in passed.ids:
                anchors.setdefault(name, length + len(gap))
        text = gap + _indented(text, indents, started)
        length += len(text)
        Limit.MARKDOWN.check(length)
        written += text.encode()
        previous, above, unanchored = block, indents, index + 1
    return written.decode(), anchors


def _body(block: Block, inline: InlineWriter) -> str:
    if isinstance(block, Code):
        code = clean(block.text)
        fence = backticks_around(code, 3)
        return f"{fence}{block.language}\n{code}\n{fence}"
    if isinstance(block, Table):
        return _table(block, inline)
    if level := block.box.heading:
        text = " ".join(inline.write(block.parts, emphasis=False).split())
        # Markdown drops the hashes that close a heading.
        closes = text.rstrip("#")[-1:] in ("", " ")
        return text and "#" * level + " " + (text[:-1] + "\\#" if closes else text)
    return escape_line_starts(inline.write(block.parts))


def _table(table: Table, inline: InlineWriter) -> str:
    def write_cell(cell: Cell) -> str:
        texts = (
            inline.write([Mark("code"), block.text, END] if isinstance(block, Code) else block.parts)
            for block in cell.blocks
        )
        return "<br>".join(line for text in texts for line in text.split("\n") if line).replace("|", "\\|")

    if not (rows := grid(table, write_cell)):
        return ""
    width = max(map(len, rows))
    first = table.rows[0]
    # Markdown insists on a header row, which a table of names and values does not have.
    header = (
        [] if len(first) == 2 and first[0].is_header and first[0].blocks and not first[1].is_header else rows.pop(0)
    )
    lines = [header + [""] * (width - len(header)), ["---"] * width, *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _defines(block: Block, previous: Block) -> bool:
    """Whether `block` is the paragraph that opens the definition of the term in `previous`."""
    box = block.box.parent if block.box.tag == "p" and block.box.parent else block.box
    return previous.box.tag == "dt" and box.tag == "dd" and type(block) is Block and not block.box.heading


def _gap(above: Sequence[Indent], indents: Sequence[Indent], started: Container[Indent]) -> str:
    """What separates two blocks: a newline between the items of a list, otherwise a blank line."""
    shared = [indent for indent in indents if indent in started]
    if above and len(indents) > len(shared) and (new := indents[len(shared)]).marker != "> ":
        if len(above) > len(shared) and above[len(shared)].owner is new.owner:
            return "\n"
        if len(above) == len(shared) and above[-1].marker != "> " and new.marker in ("- ", "1. "):
            return "\n"
    return f"\n{''.join(map(_margin, shared)).rstrip()}\n"


def _indented(text: str, indents: Sequence[Indent], started: set[Indent]) -> str:
    if not indents:
        return text
    first = "".join(_margin(indent) if indent in started else indent.marker for indent in indents)
    started.update(indents)
    if lines := text.count("\n"):
        margin = "".join(map(_margin, indents))
        Limit.MARKDOWN.check(lines * len(margin))
        text = text.replace("\n", "\n" + margin)
    return first + text


def _margin(indent: Indent) -> str:
    return indent.marker if indent.marker == "> " else " " * len(indent.marker)
