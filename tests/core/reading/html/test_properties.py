"""Whatever the markup, a Markdown parser reads back the page's text and no structure that the page did not have."""

from html import escape
from urllib.parse import urljoin

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from websearch_core.reading.html import extract, to_markdown
from websearch_core.reading.html.addresses import absolute_url
from websearch_core.reading.html.forest import UNIT, Forest
from websearch_core.text.clean import clean

URL = "https://site.example/a/b"
RENDERER = MarkdownIt().enable(["table", "strikethrough"])
thorough = settings(max_examples=150)


def joined(pieces, size=12):
    return st.lists(pieces, max_size=size).map("".join)


SYNTAX = [
    *"\\`*_~[]()<>!#&|-+=:. \n\ta字1",
    "```",
    "~~~",
    "](",
    "[a]: b",
    "1. ",
    "---",
    "&lt;",
    "<b>",
    "<i x=1>",
    "//e.x",
]
# Text between TeX delimiters keeps its backslashes, and has tests of its own.
texts = joined(st.sampled_from(SYNTAX)).filter(lambda text: "\\)" not in text and "\\]" not in text)
INLINE = ["span", "b", "i", "s", "code", "sub", "a href=#top", "a href=/real"]
inline = st.recursive(
    texts.map(escape) | st.just("<br>"),
    lambda inner: st.builds(
        lambda tag, text: f"<{tag}>{text}</{tag.split()[0]}>", st.sampled_from(INLINE), joined(inner, 3)
    ),
    max_leaves=4,
)
CONTEXTS = {
    "<p>": {"p"},
    "<h2>": {"h2"},
    "<ul><li>": {"ul", "li", "p"},
    "<blockquote>": {"blockquote", "p"},
    "<table><tr><th><th><br>.<tr><td>.<td>": {"table", "thead", "tbody", "tr", "th", "td", "br", "p"},
}
TAGS = (
    "a b blockquote br button code dd div dl dt h1 img li math nav ol p pre script sub svg table td template th tr x-y"
)
ATTRIBUTES = [
    "",
    "hidden",
    "href=//[",
    "alt=text",
    "colspan=0 rowspan=0",
    "class=math",
    "class=post",
    "id=S:0",
    "id=B:0",
]
soup = joined(
    st.builds("<{} {}>".format, st.sampled_from(TAGS.split()), st.sampled_from([*ATTRIBUTES, "class=sig-object"]))
    | st.builds("</{}>".format, st.sampled_from(TAGS.split()))
    | st.sampled_from(["Some words that make the page long enough to be weighed. " * 4, "\x01\x03", "\ud800"])
    | st.text(max_size=5),
    40,
)


def rendered(markdown):
    return LexborHTMLParser("<body>" + RENDERER.render(markdown)).body


def letters(node):
    return "".join(node.text().split())


@thorough
@given(soup)
def test_any_markup_gives_clean_text_and_true_anchors(html):
    page = extract(html, URL)
    assert page.markdown == clean(page.markdown)
    assert all(0 <= offset < len(page.markdown) for offset in page.anchors.values())


@thorough
@given(st.sampled_from(list(CONTEXTS)), texts)
def test_text_stays_text(context, text):
    html = context + escape(text).replace("\n", "<br>")
    page = rendered(to_markdown(html, URL))
    assert letters(page) == letters(LexborHTMLParser(html).body)
    assert {node.tag for node in page.css("*")} <= {"body", *CONTEXTS[context]}


@thorough
@given(st.sampled_from(list(CONTEXTS)), joined(inline, 4))
def test_text_among_markup_forges_nothing(context, content):
    # Code of several lines is rightly a listing.
    assume(not any("\n" in code.html or "<br>" in code.html for code in LexborHTMLParser(content).css("code")))
    html = context + content
    page = rendered(to_markdown(html, URL))
    assert {node.tag for node in page.css("*")} <= {"body", "strong", "em", "s", "code", "sub", "a", *CONTEXTS[context]}
    assert {link.attributes["href"] for link in page.css("a")} <= {"https://site.example/real"}
    # A link that says only "#" is dropped, and text on two sides of an element can make TeX.
    ignored = str.maketrans("", "", "#\\")
    assert letters(page).translate(ignored) == letters(LexborHTMLParser(html).body).translate(ignored)


@thorough
@given(st.sampled_from(["", "<ol><li>", "<blockquote><ul><li>", "<dl><dt>a<dd>"]), joined(st.sampled_from(SYNTAX), 30))
def test_code_comes_back_unchanged(context, code):
    code = f"x{code}x"
    page = rendered(to_markdown(f"{context}<pre>{escape(code)}</pre><p>After"))
    assert [listing.text() for listing in page.css("pre")] == [code + "\n"]


@given(joined(st.sampled_from([*"/a.?#=&%-;", "..", "/b"]), 8))
def test_addresses_resolve_as_the_standard_library_does(path):
    assert absolute_url(URL, "/" + path) == urljoin(URL, "/" + path)


values = st.integers(-3, 3)
trees = st.recursive(st.integers(-99, 99), lambda tree: st.tuples(st.integers(0, 2), values, tree, tree), max_leaves=8)


@given(st.lists(trees, max_size=4), st.tuples(values, values, values))
def test_the_forest_agrees_with_walking_its_trees(some, row):
    def leaf(tree):
        return tree if isinstance(tree, int) else leaf(tree[2] if row[tree[0]] <= tree[1] else tree[3])

    every = [(2, 0, 1, 2), *some]
    forest = Forest(every)
    assert forest.odds(forest.narrow(forest.leaves, 0, row)) == sum(map(leaf, every)) * UNIT
