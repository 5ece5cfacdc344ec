"""A page as a flat run of blocks, each pointing at the elements around it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MarkKind = Literal["link", "strong", "emphasis", "strike", "code", "sub", "sup", "image", "math", "break", "end"]


class Mark(NamedTuple):
    """Inline markup. An image, a formula or a break stands alone; any other kind lasts until its `END`."""

    kind: MarkKind
    target: str = ""
    text: str = ""


END = Mark("end")
BREAK = Mark("break")
Part = str | Mark


@dataclass(slots=True, eq=False)
class Indent:
    """A list item or a quotation, with the marker that starts its first line."""

    marker: str
    owner: "Box"
    """The list, or the quotation itself."""


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds `blocks[start:end]`."""

    tag: str
    label: str = ""
    """What the page calls the element: its classes, id and role."""
    parent: "Box | None" = None
    start: int = 0
    end: int = 0
    heading: int = 0
    """The level of the heading that this is or lies in, or 0."""
    indents: tuple[Indent, ...] = ()

    @property
    def template(self) -> tuple[str, str]:
        """The tag and first class, which the repeats of a template share."""
        return self.tag, self.label.partition(" ")[0]

    def holds(self, other: "Box") -> bool:
        """Whether every block of `other` is in this box."""
        return self.start <= other.start and other.end <= self.end


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, listing or table: the unit that is kept or dropped."""

    box: Box
    text: str
    parts: Sequence[Part] = ()
    link_share: float = 0.0
    label: str = ""
    """What the page calls the first element inside the block."""
    ids: Sequence[str] = ()


@dataclass(slots=True, eq=False)
class Code(Block):
    """A listing. Its `text` keeps all whitespace."""

    language: str = ""


@dataclass(slots=True, eq=False)
class Cell:
    """A table cell and how many columns and rows it spans."""

    blocks: list[Block]
    is_header: bool
    columns: int
    rows: int


@dataclass(slots=True, eq=False)
class Table(Block):
    """A table of data, as opposed to one that lays out the page."""

    rows: list[list[Cell]] = field(default_factory=list)


class Layout(NamedTuple):
    """A page's blocks and the boxes that hold them, both in document order. The first box is the body."""

    blocks: list[Block]
    boxes: list[Box]


def indexes_in(boxes: Iterable[Box]) -> Iterator[int]:
    """The index of each block in `boxes`, once. The boxes are in document order."""
    done = 0
    for box in boxes:
        yield from range(max(box.start, done), box.end)
        done = max(done, box.end)
