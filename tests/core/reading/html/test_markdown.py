"""What each kind of element becomes."""

import pytest

from websearch_core.reading.html import extract, to_markdown

URL = "https://site.example/docs/page.html"


def cases(**named):
    return pytest.mark.parametrize(("html", "markdown"), named.values(), ids=named)


@cases(
    headings=("<h1>One</h1><p>a</p><h3>Three <em>b</em><br>c</h3>", "# One\n\na\n\n### Three b c"),
    heading_ending_in_a_hash=("<h2>C#</h2><h2>Press #</h2>", "## C#\n\n## Press \\#"),
    permalink=("<h2>Use<a class=headerlink href=#u>¶</a></h2><h2>B<a href=#b>#</a></h2>", "## Use\n\n## B"),
    order=("<div>a<p>b</p>c<div><p>d</p></div></div>e", "a\n\nb\n\nc\n\nd\n\ne"),
    breaks=("<p>a<br>b<br><br><br>c\n   d</p>", "a\nb\n\nc d"),
    nested_list=("<ul><li>a<ul><li>b<ol><li>c</ol></ul><li>d</ul>", "- a\n  - b\n    1. c\n- d"),
    own_numbers=("<ol start=9><li>a<li>b<p>c</p><li value=20>d</ol>", "9. a\n10. b\n\n    c\n20. d"),
    code_in_a_list=("<ol><li>Run<pre>a\n  b</pre><li>Done</ol>", "1. Run\n\n   ```\n   a\n     b\n   ```\n2. Done"),
    quotes=("<blockquote><p>a</p><blockquote>b</blockquote><ul><li>c</ul></blockquote>", "> a\n>\n> > b\n>\n> - c"),
    definitions=("<dl><dt>a<dd>one<dt>b<dd><p>two<p>more</dl>", "a\n: one\n\nb\n: two\n\nmore"),
    signature=("<dl><dt class=sig-object><b>f</b>(<em>*args</em>)<dd>Calls.</dl>", "`f(*args)`\n: Calls."),
)
def test_structure(html, markdown):
    assert to_markdown(html, URL) == markdown


@cases(
    emphasis=("<b>a</b> <i>b </i>c <del>d</del> <b><i>e</i></b>", "**a** *b* c ~~d~~ ***e***"),
    neighbours_merge=("<b>a</b><b>b</b> <code>c</code><i><code>d</code></i>", "**ab** `cd`"),
    inside_a_word=("un<b>do</b>ne 很<b>重要</b>的", "undone 很**重要**的"),
    across_paragraphs=("<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"),
    code=("<code>a*<b>b</b></code> <kbd>`</kbd>", "`a*b` `` ` ``"),
    scripts=("H<sub>2</sub>O, 10<sup>-3</sup>, 1<sup>st</sup>", "H<sub>2</sub>O, 10<sup>-3</sup>, 1st"),
    footnote=("fact<sup><a href=#n1>[1]</a></sup>", "fact[1]"),
    harmless_text=("snake_case, 2 * 3, vector&lt;int&gt;, a &lt; b", "snake_case, 2 * 3, vector<int>, a < b"),
    markup_as_text=("*a* [b](c) &lt;file&gt; &amp;amp;", r"\*a\* [b\](c) \<file> \&amp;"),
    markup_across_elements=("<a href=#a>[b]</a>(c) &lt;<a href=#a>img</a>&gt;", r"[b\](c) \<img>"),
    line_starts=("# a<br>1. b<br>- c<br>===", "\\# a\n1\\. b\n\\- c\n\\==="),
)
def test_inline(html, markdown):
    assert to_markdown(html, URL) == markdown


@cases(
    katex=(
        "<span class=katex><math><mi>x</mi><annotation encoding=application/x-tex>x_1^*</annotation></math>"
        "<span class=katex-html>x1</span></span>",
        "$x_1^*$",
    ),
    mathml=(r"<math display=block alttext='{\displaystyle \frac{a}{b}}'><mi>a</mi></math>", r"$$\frac{a}{b}$$"),
    sphinx=(r"so <span class=math>\(a_i * b_j\)</span>", "so $a_i * b_j$"),
    mathjax_2=("so <span class=MathJax_Preview>x2</span><script type=math/tex>x^2</script>.", "so $x^2$."),
    in_plain_text=(r"so \(\{a\}*b\) and $$c*d$$", r"so \(\{a\}*b\) and $$c*d$$"),
    no_markup_inside=(r"\(a&lt;b [c](d)\)", r"\(a< b [c] (d)\)"),
)
def test_maths(html, markdown):
    assert to_markdown(html, URL) == markdown


@cases(
    language_on_code=("<pre><code class=language-Rust>a\n\tb</code></pre>", "```rust\na\n\tb\n```"),
    language_on_wrapper=("<div class=highlight-sql><div><pre>a</pre></div></div>", "```sql\na\n```"),
    fence_inside=("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
    clutter=("<pre><button>Copy</button><span class=linenos>1</span>a</pre>", "```\na\n```"),
    element_per_line=("<pre><span class=line>a</span><span class=line>  b</span></pre>", "```\na\n  b\n```"),
    unnamed_numbers=(
        "<pre><div><div><span>1</span><div>a</div></div><div><span>2</span><div>b</div></div></div></pre>",
        "```\na\nb\n```",
    ),
    two_flavours=("<pre><input><code class=cjs>a;</code><code class=mjs>b;</code></pre>", "```\na;\nb;\n```"),
    without_pre=("<div><code>a<br>&nbsp; b</code></div>", "```\na\n  b\n```"),
    in_a_definition=(
        "<dl><dt>f<dd><p>Use:</p><div class='highlight-python notranslate'><div class=highlight><pre>"
        "<span class=k>if</span> a:\n    <span class=n>f</span>()\n</pre></div></div></dl>",
        "f\n: Use:\n\n```python\nif a:\n    f()\n```",
    ),
)
def test_code(html, markdown):
    assert to_markdown(html, URL) == markdown


@cases(
    plain=("<tr><th>a<th>b<tr><td>x|y<td>1<br>2", "| a | b |\n| --- | --- |\n| x\\|y | 1<br>2 |"),
    spans=(
        "<tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g",
        "| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n| c | f | g |",
    ),
    huge_spans=("<tr><td colspan=9999999 rowspan=9999999>a<td>b<tr><td>c<td>d", "| a | b |\n| --- | --- |\n| c | d |"),
    names_and_values=("<tr><th>a<td>1<tr><th>b<td>2", "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |"),
    caption=("<caption>T</caption><tr><td>a<td>b<tr><td>c<td>d", "T\n\n| a | b |\n| --- | --- |\n| c | d |"),
    layout=("<tr><td><h1>a</h1><td>b<tr><td>c<td>d", "# a\n\nb\n\nc\n\nd"),
    listings=("<tr><th>a<th>b<tr><td>c<td><pre>d\n e</pre>", "a\n\nb\n\nc\n\n```\nd\n e\n```"),
)
def test_tables(html, markdown):
    assert to_markdown(f"<table>{html}</table>", URL) == markdown


@cases(
    relative=("<a href='../a b(1)'>x</a>", "[x](https://site.example/a%20b%281%29)"),
    from_the_root=("<a href=/a/../b?c=1#d>x</a>", "[x](https://site.example/b?c=1#d)"),
    other_host=("<a href=//cdn.example/a>x</a>", "[x](https://cdn.example/a)"),
    same_page=("<a href=#a>x</a> <a href=page.html#b>y</a>", "x y"),
    not_web=("<a href=' JavaScript:go()'>x</a> <a href='//[bad'>y</a> <a href=java\u200bscript:a>z</a>", "x y z"),
    own_address=("<a href=https://a.example/>https://a.example/</a>", "https://a.example/"),
    brackets=("Go!<a href=/a>x] <code>b[0]</code></a>", "Go\\![x\\] `b[0]`](https://site.example/a)"),
    card=("<a href=/a><h2>x</h2><p>y</p></a>", "## [x](https://site.example/a)\n\ny"),
    image=("<img alt='Tide chart' src=t.png>", "![Tide chart](https://site.example/docs/t.png)"),
    inline_image=("<img alt='Tide chart' src='data:image/png;base64,AA'>", "Tide chart"),
    emoji=("<img alt=:heart: src=h.png>", ":heart:"),
    useless_images=("a<img src=a.png><img alt=IMG_1.jpg src=b.png><img alt='Site logo' src=c.png>", "a"),
)
def test_links_and_images(html, markdown):
    assert to_markdown(html, URL) == markdown


def test_links_follow_the_base_element():
    assert extract("<base href=/v2/><a href=a>x</a>", URL).markdown == "[x](https://site.example/v2/a)"


def test_an_id_leads_to_its_block():
    page = extract("<p>Lead</p><section id=use><h2>Use</h2><p>Call <a name=it></a>it.</p></section>", URL)
    assert {name: page.markdown[at:] for name, at in page.anchors.items()} == {
        "use": "## Use\n\nCall it.",
        "it": "Call it.",
    }
