"""Elements that need more than their tag to be understood, as told by their classes."""

import re
from enum import Enum, auto

from selectolax.lexbor import LexborNode

from websearch_core.reading.html.tags import names


class Role(Enum):
    """What an element's classes say that it is."""

    CLUTTER = auto()
    FORMULA = auto()
    SIGNATURE = auto()
    HIDDEN = auto()
    MENU = auto()


MENU_TAGS = names("nav header footer aside")

_ROLES = {
    **dict.fromkeys(names("headerlink mw-editsection linenos rouge-gutter blob-num"), Role.CLUTTER),
    **dict.fromkeys(names("MathJax_Preview MathJax_Display MathJax_CHTML MathJax_SVG"), Role.CLUTTER),
    **dict.fromkeys(names("katex math mwe-math-element arithmatex"), Role.FORMULA),
    **dict.fromkeys(names("hidden d-none sr-only visually-hidden visuallyhidden screen-reader-text"), Role.HIDDEN),
    **dict.fromkeys(names("sig-object code-header"), Role.SIGNATURE),
}
# Utility classes that show a hidden element again on a wider screen.
_SHOWING = re.compile(r"(?::|d-[a-z]{2,3}-)(?:block|flex|grid|inline|table|contents)")
_LONGEST_ENTRY = 80


def role_of(classes: str) -> Role | None:
    """The role of an element with these classes, if it has one."""
    if not _ROLES.keys().isdisjoint(own := classes.split()):
        for name in own:
            if name in _ROLES and not (_ROLES[name] is Role.HIDDEN and _SHOWING.search(classes)):
                return _ROLES[name]
    lowered = classes.lower()
    return Role.MENU if "nav" in lowered or "menu" in lowered or "footer" in lowered else None


def is_menu(node: LexborNode) -> bool:
    """Whether `node`, which is named like a menu, is one. Menus are two fifths of a page, so skipping them pays."""
    links = node.css("a, h1, pre, main, article")
    if len(links) < 3 or any(element.tag != "a" for element in links):
        return False
    size = len(node.text(strip=True))
    if size > _LONGEST_ENTRY * len(links):
        return False
    return node.tag in ("nav", "footer") or size <= 2 * sum(len(link.text(strip=True)) for link in links)
