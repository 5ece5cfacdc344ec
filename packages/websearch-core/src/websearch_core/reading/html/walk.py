"""One pass over the tree that cuts its visible text into blocks."""

import re
from collections.abc import Callable
from functools import cache, partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from websearch_core.reading.html import tables, verbatim
from websearch_core.reading.html.blocks import BREAK, END, Block, Box, Cell, Code, Indent, Layout, Mark, MarkKind, Part
from websearch_core.reading.html.limits import ANCHOR, BLOCK, BOX, LABEL, LABEL_LETTER, LINK, PART, Budget, Limit
from websearch_core.reading.html.roles import MENU_TAGS, Role, is_menu, role_of
from websearch_core.reading.html.tags import BOXES, HEADINGS, MARKS, SKIPPED, names
from websearch_core.reading.html.visibility import Attributes, HiddenContent, place_streamed, style_hides

_MAX_INDENTS = 10
# Looking into an element before walking it reads it twice, so only this many such elements may nest.
_MAX_LOOKS = 4
# With less text than this outside its menus, a page may be an index whose menu is its content.
_LEAST_TEXT = 200
_LOOKED_INTO = MENU_TAGS | {"math", "code"}
_STRUCTURE = names("li blockquote ol table tr td th")
# Work on a paragraph takes many times its size in memory, so a longer one is cut, at a space if it has one.
_LONGEST_PARAGRAPH = 100_000
_STRETCH = re.compile(rf".{{1,{_LONGEST_PARAGRAPH}}}(?:\s|\Z)|.{{{_LONGEST_PARAGRAPH}}}", re.DOTALL)
_LONGEST_ATTRIBUTE = 2_000
_NUMBER = re.compile(r"\d{1,8}")

Leave = Callable[[], None]


def lay_out(tree: LexborHTMLParser, budget: Budget, *, skip_menus: bool = True) -> Layout:
    """The blocks of a page, leaving out its menus and what a reader would not see."""
    if not tree.body:
        return Layout([], [])
    place_streamed(tree.body)
    verbatim.show_scripted_formulas(tree)
    layout = _Walker(tree.body, budget, skip_menus=skip_menus).walk()
    if skip_menus and sum(len(block.text) for block in layout.blocks) < _LEAST_TEXT:
        return _Walker(tree.body, budget, skip_menus=False).walk()
    return layout


def _nothing() -> None:
    pass


class _Walker:
    """Each `_enter` method returns what to call after the element's children, or None to skip them."""

    def __init__(self, body: LexborNode, budget: Budget, *, skip_menus: bool) -> None:
        self._budget = budget
        self._body = body
        self._skip_menus = skip_menus
        self._hidden = HiddenContent(body)
        self._role_of = cache(role_of)
        self._looks = 0
        self._box = Box("body", body.attributes.get("class") or "")
        self._blocks: list[Block] = []
        self._boxes = [self._box]
        self._tables: list[list[list[Cell]]] = []
        self._next_numbers: dict[Box, int] = {}
        self._open_marks: dict[MarkKind, Mark] = {}
        # The block being gathered. It has begun once there are `_texts`.
        self._texts: list[str] = []
        self._parts: list[Part] = []
        self._room = _LONGEST_PARAGRAPH
        self._linked = 0
        self._label = ""
        self._ids: list[str] = []

    def walk(self) -> Layout:
        parts, texts, open_marks, enter = self._parts, self._texts, self._open_marks, self._enter
        children, leave = self._body.iter(include_text=True), self._leave_box
        stack, deepest = [], Limit.DEPTH.most
        while True:
            for node in children:
                if (text := node.text_content) is not None:
                    if text and (texts or not text.isspace()):
                        self._room -= len(text)
                        if self._room < 0:
                            text = self._overflow(text)
                        parts.append(text)
                        texts.append(text)
                        if "link" in open_marks:
                            self._linked += len(text.strip())
                elif (tag := node.tag) and tag not in SKIPPED and (after := enter(node, tag)):
                    stack.append((children, leave))
                    if len(stack) > deepest:
                        raise Limit.DEPTH.error()
                    children, leave = node.iter(include_text=True), after
                    break
            else:
                leave()
                if not stack:
                    return Layout(self._blocks, self._boxes)
                children, leave = stack.pop()

    def _enter(self, node: LexborNode, tag: str) -> Leave | None:
        attributes = node.attributes
        label = (attributes.get("class") or "")[:_LONGEST_ATTRIBUTE]
        role = self._role_of(label) if label else None
        if role or "style" in attributes or "hidden" in attributes:
            hidden = role is Role.HIDDEN or "hidden" in attributes or style_hides(node, attributes.get("style") or "")
            if role is Role.CLUTTER or (hidden and not self._hidden.will_show(node, attributes)):
                return None
        # Buttons and custom elements are laid out either way: inline is the guess in mid-sentence.
        is_box = (
            tag in BOXES
            or tag == "pre"
            or (not self._texts and ("-" in tag or tag == "button") and self._box.tag != "p")
        )
        if is_box and self._texts:
            self._flush()
        if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
            self._ids.append(name)
            label = f"{label} {name}"
        if tag == "pre":
            self._add_code(node, label)
            return None
        enter = self._enter_box if is_box else self._enter_inline
        if (role is None and tag not in _LOOKED_INTO) or self._looks == _MAX_LOOKS:
            return enter(tag, label, attributes)
        if self._take_whole(node, tag, label, role) or not (leave := enter(tag, label, attributes)):
            return None
        if role is Role.SIGNATURE and is_box:
            self._parts.append(MARKS["code"])
        self._looks += 1
        return partial(self._leave_looked_into, leave)

    def _take_whole(self, node: LexborNode, tag: str, label: str, role: Role | None) -> bool:
        """Deal with `node` at once if it is a formula, a listing or a menu."""
        if (role is Role.FORMULA or tag == "math") and (formula := verbatim.formula(node)):
            self._add_alone(formula, formula.text)
            if tag in BOXES:
                self._flush()
            return True
        if tag == "code" and not self._texts and verbatim.is_listing(node):
            self._add_code(node, label)
            return True
        if tag == "aside" and self._box.tag in ("section", "aside"):
            return False  # Footnotes or a "see also" within the text.
        may_be_menu = tag in MENU_TAGS or (role is Role.MENU and tag in BOXES)
        return may_be_menu and self._skip_menus and is_menu(node)

    def _leave_looked_into(self, leave: Leave) -> None:
        self._looks -= 1
        leave()

    def _enter_inline(self, tag: str, label: str, attributes: Attributes) -> Leave | None:
        if tag == "br":
            if self._texts:
                self._add(BREAK, " ")
            return None
        if tag == "img":
            if alt := attributes.get("alt"):
                source = attributes.get("data-src") or attributes.get("src") or ""
                self._add_alone(Mark("image", source, alt[:_LONGEST_ATTRIBUTE]), "")
            return None
        if not self._label:
            self._label = f"{tag} {label}"
        mark = MARKS.get(tag)
        if tag == "a" and (target := attributes.get("href")):
            mark = Mark("link", target)
            self._budget.left -= LINK + len(target)
        if mark is None or mark.kind in self._open_marks:
            return _nothing
        self._open_marks[mark.kind] = mark
        self._parts.append(mark)
        return self._leave_mark

    def _leave_mark(self) -> None:
        self._open_marks.popitem()
        self._parts.append(END)

    def _add(self, part: Part, text: str) -> None:
        self._parts.append(part)
        self._texts.append(text)

    def _add_alone(self, mark: Mark, text: str) -> None:
        self._room -= len(mark.text)
        if self._room < 0:
            self._flush()
        self._add(mark, text)

    def _overflow(self, text: str) -> str:
        """End the paragraph that has no room for `text`, and return as much of the end of `text` as fits the next."""
        self._flush()
        *stretches, rest = _STRETCH.findall(text)
        for stretch in stretches:
            self._add(stretch, stretch)
            self._flush()
        self._room -= len(rest)
        return str(rest)

    def _add_code(self, node: LexborNode, label: str) -> None:
        self._enter_box("pre", label, {})
        if text := verbatim.code_text(node):
            self._add_block(Code(self._box, text, language=verbatim.code_language(node)))
        self._leave_box()

    def _enter_box(self, tag: str, label: str, attributes: Attributes) -> Leave:
        if self._parts:
            self._flush()
        if purpose := attributes.get("role") or attributes.get("itemprop"):
            label = f"{label} {purpose}"
        parent, start = self._box, len(self._blocks)
        self._box = box = Box(tag, label, parent, start, start, HEADINGS.get(tag, parent.heading), parent.indents)
        self._boxes.append(box)
        self._budget.left -= BOX + LABEL + LABEL_LETTER * len(label) if label else BOX
        self._label = ""
        return self._enter_structure(box, parent, attributes) if tag in _STRUCTURE else self._leave_box

    def _enter_structure(self, box: Box, parent: Box, attributes: Attributes) -> Leave:
        tag = box.tag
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
            return partial(self._leave_cell, cell)
        return self._leave_box

    def _bullet(self, owner: Box, attributes: Attributes) -> str:
        if owner not in self._next_numbers:
            return "- "
        number = _number(attributes.get("value"), self._next_numbers[owner])
        self._next_numbers[owner] = number + 1
        return f"{number}. "

    def _leave_box(self) -> None:
        if self._parts:
            self._flush()
        box = self._box
        box.end = len(self._blocks)
        if box.parent:
            self._box = box.parent
            if box.end == box.start:
                self._boxes.pop()

    def _leave_cell(self, cell: Cell) -> None:
        start = self._box.start
        self._leave_box()
        cell.blocks = self._blocks[start:]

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

    def _add_block(self, block: Block) -> None:
        if self._ids:
            block.ids, self._ids = self._ids, []
        self._blocks.append(block)
        # The text is held in its parts and in the Markdown too, and one wide character widens a whole string.
        text_size = block.text.__sizeof__() * (2 if block.text.isascii() else 3)
        self._budget.spend(BLOCK + PART * len(block.parts) + ANCHOR * len(block.ids) + text_size)

    def _flush(self) -> None:
        """End the block being gathered. Markup that is still open carries on into the next."""
        if self._texts:
            text = "".join(self._texts).strip()
            if "  " in text or not text.isprintable():
                text = " ".join(text.split())
            link_share = self._linked / len(text) if self._linked < len(text) else 1.0
            self._add_block(Block(self._box, text, tuple(self._parts), link_share, self._label))
            self._texts.clear()
            self._linked, self._room = 0, _LONGEST_PARAGRAPH
        self._label = ""
        self._parts[:] = self._open_marks.values()


def _number(written: str | None, default: int) -> int:
    return int(found[0]) if written and (found := _NUMBER.match(written.strip())) else default
