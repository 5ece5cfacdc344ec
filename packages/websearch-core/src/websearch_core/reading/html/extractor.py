"""From HTML to the page's main content and the facts about it."""

from dataclasses import dataclass, field
from typing import Literal

from websearch_core.text.clean import clean, one_line


@dataclass(frozen=True)
class Extracted:
    """What `extract` found in a page."""

    title: str
    markdown: str
    published_at: str | None = None
    anchors: dict[str, int] = field(default_factory=dict)
    markdown_url: str | None = None
    llms_txt_url: str | None = None
    refresh_url: str | None = None
    obstacle: Literal["script_shell", "bot_wall"] | None = None


def extract(html: str | bytes, url: str = "") -> Extracted:
    """The headings and paragraphs of `html` as Markdown."""
    from selectolax.lexbor import LexborHTMLParser
    from w3lib.encoding import html_to_unicode

    tree = LexborHTMLParser(html if isinstance(html, str) else html_to_unicode(None, html)[1])
    title = tree.css_first("title")
    blocks = [
        ("#" * int(node.tag[1]) + " " if node.tag and node.tag[0] == "h" else "") + one_line(node.text())
        for node in tree.css("h1, h2, h3, h4, h5, h6, p, li, pre")
    ]
    shell = not blocks and tree.css_first("script") is not None
    return Extracted(
        one_line(title.text()) if title else "", clean("\n\n".join(blocks)), obstacle="script_shell" if shell else None
    )
