"""Writing a block's text and inline markup as Markdown, with no more escapes than it needs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote, urljoin

from websearch_core.reading.html.blocks import BREAK, END, Mark, Part
from websearch_core.reading.html.tags import KNOWN
from websearch_core.text.clean import clean, one_line

_DELIMITERS = {"strong": "**", "emphasis": "*", "strike": "~~"}
_HTML_TAGS = "|".join(sorted(KNOWN))
_TEX = r"\\\(.{1,300}?\\\)|\\\[.{1,300}?\\\]|\$\$.{1,300}?\$\$"
_MAY_BE_MARKUP = re.compile(r"[\\`*_<&~\]]")
# `vector<int>`, `snake_case` and `2 * 3` stay as they are.
_MARKUP = re.compile(
    rf"(?P<tex>{_TEX})|\\(?=[!-/:-@\[-`{{-~]|$)|`|(?<! )\*|\*(?! )|(?<!\w)_++(?! )|~(?=~)|(?<=~)~|\](?=\()"
    rf"|&(?=#?\w{{1,32}};)|<(?=[/!?]|(?i:{_HTML_TAGS})(?![\w-])|[a-zA-Z][^<>=]{{0,200}}=)"
)
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+*:](?: |$)|[-=_:| ]*[-=_][-=_:| ]*+$|\[[^\]\n]{1,200}\]:))",
    re.MULTILINE,
)
_GAPS = re.compile(r" *\n[ \n]*")
_BACKTICKS = re.compile(r"`+")
_BRACKET = re.compile(r"\\.|([\[\]])")
_NEEDS_NO_TAG = re.compile(r"\[.*|st|nd|rd|th|\W+")
_USELESS_ALT = re.compile(
    r"\S*\.(?:png|jpe?g|gif|svg|webp)|.*\b(?:avatar|icon|logo)|(?:image|img|photo)\W*\d*", re.IGNORECASE
)
_UNSAFE_IN_URL = re.compile(r'[\s()<>`\\|"]')
_LONGEST_URL = 2_000


def backticks_around(code: str, at_least: int) -> str:
    """A run of backticks longer than any in `code`."""
    return "`" * max(at_least, max(map(len, _BACKTICKS.findall(code)), default=0) + 1)


def absolute_url(base: str, target: str) -> str | None:
    """`target` resolved against `base`, or None when it is malformed or is not a web or mail address."""
    with suppress(ValueError):
        url = target.strip()
        if not url.startswith(("https://", "http://")):
            url = urljoin(base, url)
        scheme, colon, _ = url.partition("/")[0].partition(":")
        if len(url) <= _LONGEST_URL and (not colon or scheme.lower() in ("http", "https", "mailto", "ftp")):
            return clean(url)
    return None


def escape_line_starts(text: str) -> str:
    """`text` with no line that would open a heading, list, quotation, rule or table."""
    return _BLOCK_START.sub(r"\g<0>\\", text) if "\n" in text or _BLOCK_START.match(text) else text


class InlineWriter:
    """Writes the inline content of one page, whose address is `url` and whose links are relative to `base`."""

    def __init__(self, url: str, base: str) -> None:
        self._page = url.partition("#")[0]
        self._base = base
        self._last_link: Mark | None = None

    def write(self, parts: Sequence[Part], *, emphasis: bool = True) -> str:
        """`parts` as Markdown, with a newline for each break."""
        parts = _tidy(parts)
        stack: list[tuple[Mark, list[str]]] = []
        pieces: list[str] = []
        in_code = False
        for index, part in enumerate(parts):
            if isinstance(part, str):
                pieces.append(part if in_code else _escape(part))
            elif part is END:
                mark, outer = stack.pop()
                inner = "".join(pieces)
                if mark.kind == "code":
                    in_code = False
                if text := inner.strip():
                    lead, _, trail = inner.partition(text)
                    if mark.kind not in _DELIMITERS:
                        text = self._wrap(mark, text)
                    elif emphasis:
                        text = _emphasise(mark, text, lead or "".join(outer[-1:]), trail or _text_after(parts, index))
                    if text.startswith("[") and not lead and outer and outer[-1].endswith("!"):
                        outer[-1] = outer[-1][:-1] + "\\!"
                    inner = lead + text + trail
                pieces = outer
                if inner:
                    pieces.append(inner)
            elif part is BREAK:
                pieces.append("\n")
            elif part.kind == "math":
                pieces.append(one_line(part.text))
            elif part.kind == "image":
                pieces.append(self._image(part))
            else:
                stack.append((part, pieces))
                pieces, in_code = [], part.kind == "code"
        text = "".join(pieces).strip()
        while "  " in text:
            text = text.replace("  ", " ")
        return _GAPS.sub(_line_break, text) if "\n" in text else text

    def _wrap(self, mark: Mark, text: str) -> str:
        if mark.kind == "link":
            return self._link(mark, text)
        if mark.kind == "code":
            fence = backticks_around(text, 1)
            return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
        return text if _NEEDS_NO_TAG.fullmatch(text) else f"<{mark.kind}>{text}</{mark.kind}>"

    def _link(self, mark: Mark, text: str) -> str:
        url = None if mark.target.startswith("#") else absolute_url(self._base, mark.target)
        if url is None or url.partition("#")[0] == self._page:
            return "" if text in ("#", "¶", "§", "🔗") else text
        # A link around a whole card is written once, and a picture needs no second address.
        if mark is self._last_link or (text.startswith("![") and text.endswith(")")):
            return text
        self._last_link = mark
        if text == url:
            return url
        label = " ".join(text.split())
        if label.count("[") != label.count("]") or label.find("]") < label.find("["):
            label = _escape_brackets(label)
        return f"[{label}]({_destination(url)})"

    def _image(self, mark: Mark) -> str:
        alt = one_line(mark.text)
        if _USELESS_ALT.fullmatch(alt):
            return ""
        alt = _escape_brackets(_escape(alt))
        url = mark.target and len(alt) > 3 and absolute_url(self._base, mark.target)
        return f"![{alt}]({_destination(url)})" if url else alt


def _tidy(parts: Sequence[Part]) -> list[Part]:
    """`parts` with text joined and cleaned, equal neighbours merged, no markup inside code, and every mark ended."""
    tidied: list[Part] = []
    run: list[str] = []
    opened: list[Mark] = []
    ended: Mark | None = None
    ignored = 0
    for part in parts:
        if isinstance(part, str):
            run.append(part)
            continue
        if opened and opened[-1].kind == "code" and (ignored or part is not END):
            if part.kind in ("break", "math", "image"):
                run.append(part.text or " ")
            else:
                ignored += -1 if part is END else 1
            continue
        if run and (text := _plain(run)):
            tidied.append(text)
            ended = None
        run.clear()
        if part == ended:
            tidied.pop()
            if isinstance(tidied[-1], str):
                run.append(tidied.pop())  # type: ignore[arg-type]
        else:
            tidied.append(part)
        ended = opened.pop() if part is END else None
        if part.kind not in ("end", "break", "math", "image"):
            opened.append(part)
    return [*tidied, _plain(run), *[END] * len(opened)]


def _plain(run: list[str]) -> str:
    text = "".join(run)
    return text if text.isascii() and text.isprintable() else " ".join(f".{clean(text)}.".split())[1:-1]


def _escape(text: str) -> str:
    if not _MAY_BE_MARKUP.search(text):
        return text
    return _MARKUP.sub(lambda found: found["tex"] or "\\" + "\\".join(found[0]), text)


def _destination(url: str) -> str:
    return _UNSAFE_IN_URL.sub(lambda found: quote(found[0]), url)


def _escape_brackets(text: str) -> str:
    return _BRACKET.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], text)


def _text_after(parts: Sequence[Part], index: int) -> str:
    """The text that follows `parts[index]`, or a star to stand for markup that starts there."""
    for part in parts[index + 1 : index + 9]:
        if part is not END:
            return part if isinstance(part, str) else "\n" if part is BREAK else "*"
    return ""


def _emphasise(mark: Mark, text: str, before: str, after: str) -> str:
    """`text` between delimiters, unless Markdown would not read them as such or they would split a word."""
    for outside, inside in ((before[-1:], text[0]), (after[:1], text[-1])):
        if outside in ("*", "~") or (outside.isalnum() and not (inside.isalnum() and outside >= "\u2e80")):
            return text
    if "\n" in text or not any(map(str.isalnum, text)):
        return text
    delimiter = _DELIMITERS[mark.kind]
    return f"{delimiter}{text}{delimiter}"


def _line_break(gap: re.Match[str]) -> str:
    return "\n" * min(gap[0].count("\n"), 2)
