"""Which elements a reader of the page would never see."""

import re
from collections.abc import Mapping
from functools import cached_property

from selectolax.lexbor import LexborNode

Attributes = Mapping[str, str | None]

_ZERO = r" ?: ?0(?:\.0+)?(?:[a-z]+|%)? ?(?:[;!]|$)"
_HIDING_STYLE = re.compile(r"; ?(?:display ?: ?none|visibility ?: ?hidden|(?:left|top|text-indent) ?: ?-\d{4,}px)")
_MAY_HIDE = re.compile(r"none|hidden|overflow|-\d|font-size\s*:\s*0")
_ZERO_BOX = re.compile(rf"; ?(?:max-)?(?:height|width){_ZERO}")
_ZERO_FONT = re.compile(rf"font-size{_ZERO}")
_PANEL_CLASS = re.compile(r"\btabs?[-_]*(?:pane|content|item)|accordion|collaps|faq|toggle[-_]*content", re.IGNORECASE)
_STREAMED_ID = re.compile(r"\w*S:[0-9a-f]+")
_SLOT_ID = re.compile(r"[BP](?=:[0-9a-f]+$)")
_SHORTEST_ARTICLE = 300
_LONGEST_STYLE = 20_000


def style_hides(node: LexborNode, style: str) -> bool:
    """Whether `style`, the style attribute of `node`, hides it."""
    style = style[-_LONGEST_STYLE:].lower()
    if not _MAY_HIDE.search(style):
        return False
    style = ";" + " ".join(style.split())
    if _HIDING_STYLE.search(style):
        return True
    if "overflow" in style and "padding" not in style and _ZERO_BOX.search(style):
        return True
    # Layouts zero a container's font to close gaps, and set it again on the children.
    return bool(_ZERO_FONT.search(style)) and not any(
        "class" in child.attributes or "style" in child.attributes for child in node.iter() if child.is_element_node
    )


def place_streamed(body: LexborNode) -> None:
    """Do what React's scripts do to a streamed page: move each late part `S:n` to its slot, `B:n` or `P:n`."""
    slots: dict[str, LexborNode] = {}
    # In document order a slot comes before its part, so no part is moved into itself.
    for node in body.css("template[id], div[hidden][id]") if body.css_first("template") else ():
        name = node.id or ""
        if node.tag == "template":
            slots[_SLOT_ID.sub("S", name)] = node
        elif _STREAMED_ID.fullmatch(name) and (slot := slots.pop(name, None)):
            slot.insert_after(node, move=True)


class HiddenContent:
    """Tells the hidden elements that a script or a click would show from those that stay hidden."""

    def __init__(self, body: LexborNode) -> None:
        self._body = body
        self._article_found = False

    def will_show(self, node: LexborNode, attributes: Attributes) -> bool:
        """Whether `node` is a tab, a folded section, a streamed part or the page's whole article."""
        role = attributes.get("role")
        if role == "tabpanel" or (role in (None, "region") and "aria-labelledby" in attributes):
            return True
        if _PANEL_CLASS.search(attributes.get("class") or ""):
            return True
        if attributes.get("hidden") == "until-found" or _STREAMED_ID.fullmatch(attributes.get("id") or ""):
            return True
        return self._is_code_tab(node) or self._is_article(node)

    def _is_code_tab(self, node: LexborNode) -> bool:
        if node.mem_id not in self._around_code:
            return False
        return node.parent is not None and self._around_code[node.parent.mem_id] > 1

    def _is_article(self, node: LexborNode) -> bool:
        if self._article_found or len(node.text()) < _SHORTEST_ARTICLE or not node.css_first("h1, p, br"):
            return False
        if (size := _text_size(node)) < _SHORTEST_ARTICLE:
            return False
        if node.css_first("h1, main, article"):
            self._article_found = size > self._page_size / 3
        else:
            self._article_found = size > self._page_size * 0.7 and len(node.css("p, br, pre, li")) > 2
        return self._article_found

    @cached_property
    def _page_size(self) -> int:
        return _text_size(self._body)

    @cached_property
    def _around_code(self) -> dict[int, int]:
        """For each listing and each element around one, how many of its children are or hold one."""
        counts: dict[int, int] = {}
        for listing in self._body.css("pre"):
            counts.setdefault(listing.mem_id, 0)
            node = listing.parent
            while node:
                counts[node.mem_id] = counts.get(node.mem_id, 0) + 1
                node = node.parent if counts[node.mem_id] == 1 else None
        return counts


def _text_size(node: LexborNode) -> int:
    code = node.css("script, style")
    return len(node.text(strip=True)) - sum(len(element.text(strip=True)) for element in code)
