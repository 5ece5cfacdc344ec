"""Writing a block's text and inline markup as Markdown."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from websearch_core.reading.html.addresses import absolute_url
from websearch_core.reading.html.blocks import BREAK, END, Mark, Part
from websearch_core.reading.html.escaping import CODE, END_CODE, END_RAW, RAW, escape_brackets, finish, raw, safe_tex
from websearch_core.reading.html.limits import Limit
from websearch_core.text.clean import clean, one_line

_DELIMITERS = {"strong": raw("**"), "emphasis": raw("*"), "strike": raw("~~")}
_GAPS = re.compile(r" ?\n[ \n]*")
_NEEDS_NO_TAG = re.compile(r"\[.*|st|nd|rd|th|\W+")
_USELESS_ALT = re.compile(
    r"\S*\.(?:png|jpe?g|gif|svg|webp)|.*\b(?:avatar|icon|logo)|(?:image|img|photo)\W*\d*", re.IGNORECASE
)
_EMOJI_NAME = re.compile(r":[\w+-]+:")
_UNSAFE_IN_URL = re.compile(r'[\s()<>`\\|"]')


class InlineWriter:
    """Writes the inline content of one page, whose address is `url` and whose links are relative to `base`."""

    def __init__(self, url: str, base: str) -> None:
        self._page = url.partition("#")[0]
        self._base = base
        self._last_link: Mark | None = None
        self._address_size = 0

    def write(self, parts: Sequence[Part], *, emphasis: bool = True) -> str:
        """`parts` as Markdown, with a newline for each break."""
        if len(parts) == 1 and isinstance(parts[0], str):
            draft = _plain(parts[0]).strip()
        else:
            draft = self._draft(_tidy(parts), emphasis).strip()
        while "  " in draft:
            draft = draft.replace("  ", " ")
        return finish(_GAPS.sub(_line_break, draft) if "\n" in draft else draft)

    def _draft(self, parts: Sequence[Part], emphasis: bool) -> str:
        stack: list[tuple[Mark, list[str]]] = []
        pieces: list[str] = []
        for index, part in enumerate(parts):
            if isinstance(part, str):
                pieces.append(part)
            elif part is END:
                inner = "".join(pieces)
                mark, pieces = stack.pop()
                if text := inner.strip():
                    lead, _, trail = inner.partition(text)
                    if mark.kind not in _DELIMITERS:
                        text = self._wrap(mark, text)
                    elif emphasis:
                        text = _emphasise(mark, text, lead or "".join(pieces[-1:]), trail or _text_after(parts, index))
                    inner = lead + text + trail
                if inner:
                    pieces.append(inner)
            elif part is BREAK:
                pieces.append("\n")
            elif part.kind == "math":
                pieces.append(raw(safe_tex(one_line(part.text))))
            elif part.kind == "image":
                pieces += self._image(part)
            else:
                stack.append((part, pieces))
                pieces = []
        return "".join(pieces)

    def _wrap(self, mark: Mark, text: str) -> str:
        if mark.kind == "link":
            return self._link(mark, text)
        if mark.kind == "code":
            return f"{CODE}{text}{END_CODE}"
        if _NEEDS_NO_TAG.fullmatch(text):
            return text
        return raw(f"<{mark.kind}>") + text.replace("\n", " ") + raw(f"</{mark.kind}>")

    def _link(self, mark: Mark, text: str) -> str:
        url = None if mark.target.startswith("#") else self._address(mark.target)
        if url is None or url.partition("#")[0] == self._page:
            return "" if text in ("#", "¶", "§", "🔗") else text
        # A link around a whole card is written once, and a picture needs no second address.
        if mark is self._last_link or (text.startswith(f"{RAW}![") and text.endswith(f"){END_RAW}")):
            return text
        self._last_link = mark
        return text if text == url else _bracketed("[", text.replace("\n", " "), url)

    def _image(self, mark: Mark) -> list[str]:
        alt = one_line(mark.text)
        if not alt or _USELESS_ALT.fullmatch(alt):
            return []
        url = mark.target and len(alt) > 3 and not _EMOJI_NAME.fullmatch(alt) and self._address(mark.target)
        return [_bracketed("![", alt, url) if url else alt]

    def _address(self, target: str) -> str | None:
        url = absolute_url(self._base, target)
        # Counted here because short links under a long base can swell a single paragraph past the limit.
        self._address_size += len(url or "")
        Limit.MARKDOWN.check(self._address_size)
        return url


def _bracketed(opening: str, text: str, url: str) -> str:
    label = escape_brackets(text) if "[" in text or "]" in text else text
    destination = _UNSAFE_IN_URL.sub(lambda found: quote(found[0]), url)
    return f"{RAW}{opening}{END_RAW}{label}{RAW}]({destination}){END_RAW}"


def _tidy(parts: Sequence[Part]) -> list[Part]:
    """`parts` with text joined and cleaned, equal neighbours merged, no markup inside code, and every mark ended."""
    tidied: list[Part] = []
    run = ""
    opened: list[Mark] = []
    ended: Mark | None = None
    in_code = 0
    for part in parts:
        if isinstance(part, str):
            run += part
            continue
        stands_alone = part.kind in ("break", "math", "image")
        if in_code and stands_alone:
            run += part.text or " "
            continue
        if in_code and (in_code := in_code + (-1 if part is END else 1)):
            continue
        if run and (text := _plain(run)):
            tidied.append(text)
            ended = None
        run = ""
        if part == ended:
            tidied.pop()
        else:
            tidied.append(part)
        ended = opened.pop() if part is END else None
        if part is not END and not stands_alone:
            opened.append(part)
            in_code = part.kind == "code"
    return [*tidied, _plain(run), *[END] * len(opened)]


def _plain(text: str) -> str:
    if text.isprintable():
        return text if text.isascii() else clean(text)
    return " ".join(f".{clean(text)}.".split())[1:-1]


def _text_after(parts: Sequence[Part], index: int) -> str:
    """The text that follows `parts[index]`, or a star to stand for markup that starts there."""
    for part in parts[index + 1 : index + 9]:
        if part is not END:
            return part if isinstance(part, str) else "\n" if part is BREAK else "*"
    return ""


def _emphasise(mark: Mark, text: str, before: str, after: str) -> str:
    """`text` between delimiters, unless Markdown would not read them as such or they would split a word."""
    for outside, inside in ((before.rstrip(END_RAW)[-1:], text[0]), (after[:1], text[-1])):
        if outside in ("*", "~") or (outside.isalnum() and not (inside.isalnum() and outside >= "\u2e80")):
            return text
    is_code = text[0] == CODE and text.find(END_CODE) == len(text) - 1
    if is_code or "\n" in text or not any(map(str.isalnum, text)):
        return text
    delimiter = _DELIMITERS[mark.kind]
    return f"{delimiter}{text}{delimiter}"


def _line_break(gap: re.Match[str]) -> str:
    return "\n" * min(gap[0].count("\n"), 2)
