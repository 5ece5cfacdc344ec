"""Putting a document together from parts that a URL's fragment can name."""

from collections.abc import Iterable

from websearch_core.text.clean import clean


def joined(sections: Iterable[tuple[str, str]]) -> tuple[str, dict[str, int]]:
    """The Markdown of (anchor, text) pairs, and each anchor's offset in it."""
    texts, anchors, offset = [], {}, 0
    for anchor, raw in sections:
        if text := clean(raw).strip():
            anchors[anchor] = offset
            texts.append(text)
            offset += len(text) + 2
    return "\n\n".join(texts), anchors
