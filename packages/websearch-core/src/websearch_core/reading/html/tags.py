"""What each HTML element means to the extractor."""

from websearch_core.reading.html.blocks import Mark


def names(spaced: str) -> frozenset[str]:
    """The set of the words in `spaced`."""
    return frozenset(spaced.split())


HEADINGS = {f"h{level}": level for level in range(1, 7)}
BOXES = names(
    "address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol p section summary table tbody td "
    "tfoot th thead tr ul"
)
SKIPPED = names(
    "-comment annotation audio canvas datalist embed iframe input link meta noembed noframes object rp script select "
    "source style svg template textarea title video"
)
MARKS = {
    **dict.fromkeys(["b", "strong"], Mark("strong")),
    **dict.fromkeys(["i", "em"], Mark("emphasis")),
    **dict.fromkeys(["s", "del", "strike"], Mark("strike")),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], Mark("code")),
    "sub": Mark("sub"),
    "sup": Mark("sup"),
}
KNOWN = BOXES.union(SKIPPED, MARKS, names("a base body br button head html img listing math plaintext pre span xmp"))
