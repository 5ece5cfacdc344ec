"""Code and formulas: text that must come through character for character."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from websearch_core.reading.html.blocks import Mark

_CLUTTER = (
    "button, input, script, style, svg, [aria-hidden=true], [hidden], [style*='display:none'], "
    "[style*='display: none'], .linenos, .lineno, .line-number, .linenumber, .line-numbers-rows, .gutter, "
    ".rouge-gutter, .ln, .lnt, .hljs-ln-numbers, .pre-numbering"
)
_LINES = "br, div, p, li, tr, .line, .code-line, .token-line, .gatsby-highlight-code-line"
_LANGUAGE = re.compile(
    r"(?<!\S)(?:language-|lang-|highlight-(?:source-|text-)?|brush: ?|sourceCode |hljs (?!lang)|src-)([\w+#]+)"
)
_NO_LANGUAGE = frozenset({"default", "none", "text", "plain", "plaintext", "auto", "undefined", "rouge", "hljs"})
_LONGEST_FORMULA = 10_000
_TEX_DELIMITERS = re.compile(r"(?:\\[(\[]|\$\$?|\{\\displaystyle\b)(.*)(?:\\[)\]]|(?<!\$)\$\$?|\})", re.DOTALL)


def code_text(listing: LexborNode) -> str:
    """The lines of `listing`, without line numbers, buttons or a toolbar."""
    for clutter in reversed(listing.css(_CLUTTER)):
        if clutter.mem_id != listing.mem_id:
            clutter.decompose()
    parts = [child for child in listing.iter(include_text=True) if not child.is_empty_text_node]
    if [part.tag for part in parts if part.tag not in ("a", "div")] == ["code"]:
        listing = next(part for part in parts if part.tag == "code")
    # Some highlighters give each line an element and leave the line ends to the style sheet.
    lines = {line.mem_id for line in listing.css(_LINES)}
    # A tab for each of several languages, or an element for each line.
    if len(parts) > 1 and all(part.tag == "code" and "class" in part.attributes for part in parts):
        lines.update(part.mem_id for part in parts)
    if not lines:
        return _trim(listing.text())
    _remove_numbers(listing)
    pieces: list[str] = []
    for node in listing.traverse(include_text=True):
        text = "\n" if node.tag == "br" else node.text_content or ""
        at_edge = node.mem_id in lines or ((before := node.prev) is not None and before.mem_id in lines)
        if at_edge and pieces and not pieces[-1].endswith("\n") and not text.startswith("\n"):
            pieces.append("\n")
        if text:
            pieces.append(text)
    return _trim("".join(pieces))


def _remove_numbers(listing: LexborNode) -> None:
    """Remove line numbers that have no telling class: 1, 2, 3, each beside the element that holds its line."""
    before = (line.prev for line in listing.css("div > :first-child + div:last-child"))
    numbers = [node for node in before if node and node.first_child and node.first_child.is_text_node]
    if all(number.text() == str(count) for count, number in enumerate(numbers, 1)):
        for number in numbers:
            number.decompose()


def _trim(code: str) -> str:
    return code.replace("\xa0", " ").strip("\r\n").rstrip()


def code_language(listing: LexborNode) -> str:
    """The language that `listing`, its `code` element or a close wrapper declares, or an empty string."""
    wrapper = listing.parent
    for node in filter(None, (listing.css_first("code"), listing, wrapper, wrapper and wrapper.parent)):
        attributes = node.attributes
        declared = attributes.get("data-language") or attributes.get("data-lang")
        if found := _LANGUAGE.search(f"lang-{declared}" if declared else attributes.get("class") or ""):
            return "" if (language := found[1].lower()[:20]) in _NO_LANGUAGE else language
    return ""


def formula(node: LexborNode) -> Mark | None:
    """The formula that `node` is, as TeX, or None when the page gives no TeX for it."""
    math = node.css_first("math")
    if annotation := node.css_first('annotation[encoding="application/x-tex"]'):
        tex = annotation.text()
    elif math:
        tex = math.attributes.get("alttext") or ""
    elif image := node.css_first("img"):
        tex = image.attributes.get("alt") or ""
    else:
        tex = text if _TEX_DELIMITERS.fullmatch(text := node.text().strip()) else ""
    if len(tex) > _LONGEST_FORMULA:
        return None
    tex = " ".join(tex.split())
    displayed = tex.startswith(("\\[", "$$")) or (math is not None and math.attributes.get("display") == "block")
    if wrapped := _TEX_DELIMITERS.fullmatch(tex):
        tex = wrapped[1].strip()
    fence = "$$" if displayed else "$"
    return Mark("math", text=f"{fence}{tex}{fence}") if tex else None


def show_scripted_formulas(tree: LexborHTMLParser) -> None:
    """Put an element that `formula` reads after each script in which MathJax 2 keeps TeX."""
    for script in tree.tags("script"):
        if (kind := script.attrs.get("type") or "").startswith("math/tex"):
            math = tree.create_node("math")
            math.attrs["alttext"] = script.text()
            math.attrs["display"] = "block" if "display" in kind else "inline"
            script.insert_after(math, move=True)


def is_listing(code: LexborNode) -> bool:
    """Whether a `code` element outside any `pre` is a listing all the same: several lines, standing alone."""
    after = code.next
    if after and (after.next or not after.is_empty_text_node):
        return False
    return "\n" in code.text().strip() or code.css_first("br, div") is not None
