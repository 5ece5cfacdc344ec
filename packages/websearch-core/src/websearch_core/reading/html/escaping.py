"""Keeping a page's text from being read as Markdown, with no more escapes than it needs.

A draft is cleaned text in which control characters enclose code and our own markup. It is escaped in one go, so that
text on the two sides of a dropped element cannot add up to markup.
"""

import re

from websearch_core.reading.html.tags import KNOWN

RAW, END_RAW, CODE, END_CODE = "\x01\x02\x03\x04"

_ENCLOSED = r"\x01[^\x02]*+\x02|\x03[^\x04]*+\x04"
_TEX = "|".join(
    rf"{start}(?:(?!{start})[^\x01-\x04\n]){{1,300}}?{end}"
    for start, end in ((r"\\\(", r"\\\)"), (r"\\\[", r"\\\]"), (r"\$\$", r"\$\$"))
)
# `vector<int>`, `snake_case` and `2 * 3` stay as they are. Starting each branch with a literal makes it fast.
_MARKUP = re.compile(
    rf"{_ENCLOSED}|{_TEX}|\\(?=[!-/:-@\[-`{{-~\x01\x03\n]|$)|`|\*(?:(?<! \*)|(?! ))|_(?<![^\W_]_)_*+(?! )"
    r"|~(?:(?=[~\x01])|(?<=[~\x02]~))|\](?=\()|!(?=\x01\[)|&(?=#?\w{1,32};)"
    rf"|<(?=[a-zA-Z/!?\x01])(?!(?<=\w<)(?!(?i:{'|'.join(sorted(KNOWN))})\b)\w[\w, ]{{0,80}}+[<>])"
)
_MARKUP_IN_TEX = re.compile(r"\](?=\()|<(?=[a-zA-Z/!?])")
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+*:](?: |$)|[:| ]*+[-=_][-=_:| ]*+$|\[(?:\\.|[^][\\])++\]:))",
    re.MULTILINE,
)
_BRACKET = re.compile(rf"{_ENCLOSED}|\[|\]")
_BACKTICKS = re.compile(r"`{2,}")


def raw(markup: str) -> str:
    """`markup` as a part of a draft."""
    return f"{RAW}{markup}{END_RAW}"


def finish(draft: str) -> str:
    """The Markdown for `draft`."""
    return _MARKUP.sub(_finish_one, draft.replace(END_CODE + CODE, ""))


def escape_brackets(draft: str) -> str:
    """`draft` made fit to be the text of a link."""
    return _BRACKET.sub(lambda found: raw(f"\\{found[0]}") if found[0] in "[]" else found[0], draft)


def escape_line_starts(text: str) -> str:
    """`text` with no line that would open a heading, list, quotation, rule or table."""
    return _BLOCK_START.sub(r"\g<0>\\", text) if "\n" in text or _BLOCK_START.match(text) else text


def safe_tex(tex: str) -> str:
    """`tex` with no link, tag or code span. Escapes would change a formula, but spaces do not."""
    return _MARKUP_IN_TEX.sub(r"\g<0> ", tex).replace("`", "‘")


def backticks_around(code: str, at_least: int) -> str:
    """A run of backticks longer than any in `code`. `at_least` is 2 or more."""
    return "`" * max(at_least, max((len(run[0]) for run in _BACKTICKS.finditer(code)), default=0) + 1)


def _finish_one(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] == RAW:
        return text[1:-1]
    if text[0] == CODE:
        code = text[1:-1]
        return f"{(fence := backticks_around(code, 2))} {code} {fence}" if "`" in code else f"`{code}`"
    return safe_tex(text) if len(text) > 1 and text[0] != "_" else "\\" + "\\".join(text)
