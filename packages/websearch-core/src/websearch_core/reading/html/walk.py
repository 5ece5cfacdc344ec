"""One pass over the tree that cuts its visible text into blocks."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from websearch_core.reading.html import tables, verbatim
from websearch_core.reading.html.blocks import BREAK, END, Block, Box, Cell, Code, Indent, Layout, Mark, MarkKind, Part
from websearch_core.reading.html.parsing import check_depth
from websearch_core.reading.html.visibility import Attributes, HiddenContent, class_hides, place_streamed, style_hides

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
BOXES = frozenset(
    ["address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "noscript", "ol", "p", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"]
).union(_HEADINGS)
SKIPPED = frozenset(
    ["-comment", "annotation", "audio", "canvas", "datalist", "embed", "iframe", "input", "link", "meta", "noembed", "noframes", "object", "rp", "script", "select", "source", "style", "svg", "template", "textarea", "title", "video"]
)
MARKS: dict[str, Mark] = {
    tag: Mark(kind)
    for kind, tags in dict[MarkKind, str](
        strong="b strong", emphasis="i em", strike="s del strike", code="code kbd samp tt", sub="sub", sup="sup"
    ).items()
    for tag in tags.split()
}
_MAX_INDENTS = 10
_FORMULA_CLASSES = frozenset({"katex", "math", "mwe-math-element", "arithmatex"})
_CLUTTER_CLASSES = frozenset({"headerlink", "MathJax_Preview", "linenos", "rouge-gutter", "blob-num"})
_LIST_NUMBER = re.compile(r"\d{1,8}")

Leave = Callable[[], None]


class _Role(Enum):
    CLUTTER = auto()
    HIDDEN = auto()
    FORMULA = auto()
    SIGNATURE = auto()


def _role(classes: str) -> _Role | None:
    names = classes.split()
    if not _CLUTTER_CLASSES.isdisjoint(names):
        return _Role.CLUTTER
    if not _FORMULA_CLASSES.isdisjoint(names):
        return _Role.FORMULA
    if "sig-object" in names:
        return _Role.SIGNATURE
    return _Role.HIDDEN if class_hides(classes) else None


def lay_out(tree: LexborHTMLParser) -> Layout:
    """The blocks of a page, leaving out what a reader would not see."""
    if not tree.body:
        return Layout([], [])
    place_streamed(tree.body)
    return _Walker(tree.body).walk()


def _nothing() -> None:
    pass


class _Walker:
    """Each `_enter` method returns what to call after the element's children, or None to skip them."""

    def __init__(self, body: LexborNode) -> None:
        self._body = body
        self._hidden = HiddenContent(body)
        self._role = cache(_role)
        self._box = Box("body", body.attributes.get("class") or "")
        self._blocks: list[Block] = []
        self._boxes = [self._box]
        self._tables: list[list[list[Cell]]] = []
        self._next_numbers: dict[Box, int] = {}
        self._open_marks: dict[MarkKind, Mark] = {}
        # The block being gathered.
        self._parts: list[Part] = []
        self._texts: list[str] = []
        self._linked = 0
        self._label = ""
        self._ids: list[str] = []
        self._has_content = False

    def walk(self) -> Layout:
        parts, texts, open_marks = self._parts, self._texts, self._open_marks
        stack = [(self._body.iter(include_text=True), self._leave_box)]
        while stack:
            for node in stack[-1][0]:
                if text := node.text_content:
                    if not text.isspace():
                        self._has_content = True
                        if "link" in open_marks:
                            self._linked += len(text.strip())
                    if self._has_content:
                        parts.append(text)
                        texts.append(text)
                elif (tag := node.tag) and tag not in SKIPPED and (leave := self._enter(node, tag)):
                    stack.append((node.iter(include_text=True), leave))
                    check_depth(len(stack) - 1)
                    break
            else:
                stack.pop()[1]()
        return Layout(self._blocks, self._boxes)

    def _enter(self, node: LexborNode, tag: str) -> Leave | None:
        attributes = node.attributes
        label, role = "", None
        if attributes:
            if label := attributes.get("class") or "":
                role = self._role(label)
            style = attributes.get("style")
            hidden = role is _Role.HIDDEN or "hidden" in attributes or (style and style_hides(node, style))
            if role is _Role.CLUTTER or (hidden and not self._hidden.will_show(node, attributes)):
                return None
            if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
                if tag in BOXES:
                    self._flush()
                self._ids.append(name)
                label = f"{label} {name}"
        if (role is _Role.FORMULA or tag == "math") and (formula := verbatim.formula(node)):
            return self._add(formula, formula.text)
        # Buttons and custom elements are laid out either way: inline is the guess in mid-sentence.
        if tag in BOXES or ((tag == "button" or "-" in tag) and not self._has_content and self._box.tag != "p"):
            leave = self._enter_box(tag, label, attributes)
            if role is _Role.SIGNATURE:
                self._parts.append(MARKS["code"])
            return leave
        if tag == "pre" or (tag == "code" and not self._has_content and verbatim.is_listing(node)):
            return self._add_code(node, label)
        return self._enter_inline(tag, label, attributes)

    def _enter_inline(self, tag: str, label: str, attributes: Attributes) -> Leave | None:
        if tag == "br":
            return self._add(BREAK, " ") if self._has_content else None
        if tag == "img":
            alt, source = attributes.get("alt"), attributes.get("data-src") or attributes.get("src")
            return self._add(Mark("image", source or "", alt), "") if alt else None
        if not self._label:
            self._label = f"{tag} {label}"
        mark = Mark("link", target) if tag == "a" and (target := attributes.get("href")) else MARKS.get(tag)
        if mark is None or mark.kind in self._open_marks:
            return _nothing
        self._open_marks[mark.kind] = mark
        self._parts.append(mark)
        return self._leave_mark

    def _leave_mark(self) -> None:
        self._open_marks.popitem()
        self._parts.append(END)

    def _add(self, mark: Mark, text: str) -> None:
        self._parts.append(mark)
        self._texts.append(text)
        self._has_content = True

    def _add_code(self, node: LexborNode, label: str) -> None:
        self._enter_box("pre", label, {})
        if text := verbatim.code_text(node):
            self._blocks.append(Code(self._box, text, ids=self._take_ids(), language=verbatim.code_language(node)))
        self._leave_box()

    def _enter_box(self, tag: str, label: str, attributes: Attributes) -> Leave:
        self._flush()
        parent = self._box
        if purpose := attributes.get("role") or attributes.get("itemprop"):
            label = f"{label} {purpose}"
        start = len(self._blocks)
        box = self._box = Box(tag, label, parent, start, start, _HEADINGS.get(tag, parent.heading), parent.indents)
        self._boxes.append(box)
        if tag in ("li", "blockquote") and len(box.indents) < _MAX_INDENTS:
            box.indents += (Indent(self._bullet(parent, attributes), parent) if tag == "li" else Indent("> ", box),)
        elif tag == "ol":
            self._next_numbers[box] = _number(attributes.get("start"), 1)
        elif tag == "table":
            self._tables.append([])
            return self._leave_table
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif tag in ("td", "th") and self._tables and self._tables[-1]:
            cell = Cell([], tag == "th", _number(attributes.get("colspan"), 1), _number(attributes.get("rowspan"), 1))
            self._tables[-1][-1].append(cell)
            return self._leave_cell
        return self._leave_box

    def _bullet(self, owner: Box, attributes: Attributes) -> str:
        if owner not in self._next_numbers:
            return "- "
        number = _number(attributes.get("value"), self._next_numbers[owner])
        self._next_numbers[owner] = number + 1
        return f"{number}. "

    def _leave_box(self) -> None:
        self._flush()
        box = self._box
        box.end = len(self._blocks)
        if box.parent:
            self._box = box.parent
            if box.end == box.start:
                self._boxes.pop()

    def _leave_cell(self) -> None:
        start = self._box.start
        self._leave_box()
        self._tables[-1][-1][-1].blocks = self._blocks[start:]

    def _leave_table(self) -> None:
        box = self._box
        if table := tables.data_table(box, self._tables.pop()):
            in_cells = {block for row in table.rows for cell in row for block in cell.blocks}
            captions = [block for block in self._blocks[box.start :] if block not in in_cells]
            for caption in captions:
                caption.box = box
            self._blocks[box.start :] = [*captions, table]
            while self._boxes[-1] is not box:
                self._boxes.pop()
        self._leave_box()

    def _flush(self) -> None:
        """End the block being gathered. Markup that is still open carries on into the next."""
        if self._has_content:
            text = " ".join("".join(self._texts).split())
            link_share = min(self._linked / len(text), 1.0) if text else 0.0
            self._blocks.append(Block(self._box, text, self._parts[:], link_share, self._label, self._take_ids()))
            self._texts.clear()
            self._linked, self._has_content = 0, False
        self._label = ""
        if self._parts:
            self._parts[:] = self._open_marks.values()

    def _take_ids(self) -> tuple[str, ...]:
        ids = tuple(self._ids)
        self._ids.clear()
        return ids


def _number(written: str | None, default: int) -> int:
    return int(found[0]) if written and (found := _LIST_NUMBER.match(written.strip())) else default
