"""Telling tables of data from tables that lay out a page, and putting spanning cells on a grid."""

from collections.abc import Callable

from websearch_core.reading.html.blocks import Block, Box, Cell, Code, Table

_LONGEST_CELL = 600
_LONGEST_REPEAT = 100


def data_table(box: Box, rows: list[list[Cell]]) -> Table | None:
    """The table in `box` as one block, or None when its cells read better as ordinary paragraphs."""
    filled = [sum(bool(cell.blocks) for cell in row) for row in rows]
    if "presentation" in box.label or len(filled) - filled.count(0) < 2 or max(filled) < 2:
        return None
    cells = [cell for row in rows for cell in row]
    blocks = [block for cell in cells for block in cell.blocks]
    if any(map(_needs_own_lines, blocks)):
        return None
    if not any(cell.is_header for cell in rows[0]) and any(map(_is_prose, cells)):
        return None
    if not all(cell.is_header for cell in rows[0]) and any(isinstance(block, Code) for block in blocks):
        return None
    text = " ".join(block.text for block in blocks if block.text)
    linked = sum(block.link_share * len(block.text) for block in blocks)
    ids = [name for block in blocks for name in block.ids]
    return Table(box, text, link_share=linked / max(len(text), 1), ids=ids, rows=[row for row in rows if row])


def _needs_own_lines(block: Block) -> bool:
    return isinstance(block, Table) or (isinstance(block, Code) and "\n" in block.text) or block.box.heading == 1


def _is_prose(cell: Cell) -> bool:
    return len(cell.blocks) > 8 or sum(len(block.text) for block in cell.blocks) > _LONGEST_CELL


def grid(table: Table, write: Callable[[Cell], str]) -> list[list[str]]:
    """The rows of `table`, each cell in its own column. A short cell that spans rows is repeated in each."""
    # Spans may only multiply the cells a few times: a handful of bytes can ask for millions.
    spare = 4 * sum(map(len, table.rows)) + 50
    lines: list[dict[int, str]] = [{} for _ in table.rows]
    for top, row in enumerate(table.rows):
        column = 0
        for cell in row:
            while column in lines[top]:
                column += 1
            text = write(cell)
            height, width = min(cell.rows or len(lines), len(lines) - top), max(cell.columns, 1)
            if height * width - 1 > spare:
                height = width = 1
            spare -= height * width - 1
            for line in lines[top : top + height]:
                line.update(dict.fromkeys(range(column, column + width), ""))
                line[column] = text if line is lines[top] or len(text) <= _LONGEST_REPEAT else "(as above)"
    used = sorted({column for line in lines for column, text in line.items() if text})
    places = {column: place for place, column in enumerate(used)}
    placed = [{places[column]: text for column, text in line.items() if text} for line in lines]
    if len(lines) * len(used) > 20 * sum(map(len, table.rows)):
        return [list(line.values()) for line in placed if line]
    return [[line.get(place, "") for place in range(len(used))] for line in placed if line]
