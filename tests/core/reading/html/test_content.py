"""What is kept of a whole page, and what is said about it."""

from types import SimpleNamespace

import pytest

from websearch_core.reading.html import extract
from websearch_core.reading.html.extractor import extract_with

URL = "https://site.example/tides"
PARAGRAPHS = [
    f"The tide at station {number} rises twice a day, and the harbour master writes its height in a long green book. "
    "Spring tides follow the full moon, when the sun and the moon pull along one line."
    for number in range(8)
]
PROSE = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
LINKS = "".join(f"<li><a href=/{name}>{name}</a>" for name in ("Home", "Shop", "About", "Careers"))


def site(content, head="<title>How tides work | Sea</title>"):
    return (
        f"<html><head>{head}</head><body><nav><ul>{LINKS}</ul></nav>"
        "<div class=cookie-banner>We use cookies to improve your visit. <button>Accept</button></div>"
        f"{content}<aside class=sidebar><h3>Related posts</h3><ul>{LINKS}</ul></aside>"
        "<footer><p>© 2020 Sea Ltd. All rights reserved.</p></footer></body></html>"
    )


def article(extra="", **head):
    return site(f"<main><article><h1>How tides work</h1>{PROSE}{extra}<p>That is all.</p></article></main>", **head)


def kept_by_rules(html, liked):
    """The Markdown when the model likes only the blocks that hold `liked`."""
    model = SimpleNamespace(probabilities=lambda page: [float(liked in block.text) for block in page.blocks])
    return extract_with(model, html, URL).markdown


def test_an_article_comes_whole_and_alone():
    page = extract(article(), URL)
    assert page.markdown == "\n\n".join(["# How tides work", *PARAGRAPHS, "That is all."])
    assert (page.title, page.obstacle) == ("How tides work", None)


@pytest.mark.parametrize(
    "hidden",
    [
        "<span style='DISPLAY : none'>secret</span>",
        "<span style='color:red;visibility:hidden'>secret</span>",
        "<span style='font-size:0px'>secret</span>",
        "<span style='width:0;height:0;overflow:hidden'>secret</span>",
        "<span style='position:absolute;left:-9999px'>secret</span>",
        "<span hidden>secret</span>",
        "<span class=sr-only>secret</span>",
        "<!-- secret -->",
        "<template>secret</template><script>secret</script><style>secret</style>",
        "\u200b\u202e\U000e0073\U000e0065\x1b[31m",
    ],
)
def test_what_a_reader_cannot_see_is_left_out(hidden):
    assert "Low water at noon." in extract(article(f"<p>Low wa{hidden}ter at noon.</p>")).markdown


def test_a_long_hidden_passage_beside_an_article_is_left_out():
    assert "secret" not in extract(article(f"<div hidden>{'<p>A secret order to the reader.</p>' * 20}</div>")).markdown


@pytest.mark.parametrize("container", ["hidden id=S:0", "style=display:none", "class='hidden md:block'"])
def test_a_hidden_container_with_the_whole_article_is_kept(container):
    page = extract(site(f"<div {container}><h1>How tides work</h1>{PROSE}</div><script>show()</script>"))
    assert "\n\n".join(PARAGRAPHS) in page.markdown
    assert page.obstacle is None


def test_a_streamed_part_goes_to_its_slot():
    html = "<p>One</p><template id=B:0></template><p>Three</p><div hidden id=S:0><p>Two</p></div>"
    assert extract(html).markdown == "One\n\nTwo\n\nThree"


@pytest.mark.parametrize("tab", ["role=tabpanel hidden", "class=tab-pane style=display:none", "hidden"])
def test_code_in_an_unselected_tab_is_kept(tab):
    tabs = f"<div><div><pre>pip install tides</pre></div><div {tab}><pre>uv add tides</pre></div></div>"
    assert "```\npip install tides\n```\n\n```\nuv add tides\n```" in extract(article(tabs)).markdown


def test_a_thread_keeps_every_answer_and_tells_them_apart():
    answers = [*PARAGRAPHS, "No.", "Thanks, that worked."]
    posts = "".join(
        f"<div class=post><div class=author><a href=/u/{n}>user{n}</a></div><div><p>{text}</p></div></div>"
        for n, text in enumerate(answers)
    )
    html = site(f"<h1>How tides work</h1><div>{posts}</div>")
    for markdown in (extract(html).markdown, kept_by_rules(html, "station 0")):
        parts = markdown.split("\n\n---\n\n")[-len(answers) :]
        assert [answer in part for answer, part in zip(answers, parts, strict=True)] == [True] * len(answers)


def test_comments_under_a_full_article_stay_out():
    comments = "".join(f"<div class=comment><p>Nice one, thank you {number} times.</p></div>" for number in range(4))
    assert "Nice one" not in kept_by_rules(article(comments), "station")


def test_when_next_to_nothing_is_kept_all_but_the_furniture_is_returned():
    markdown = kept_by_rules(article(), "That is all.")
    assert "\n\n".join(PARAGRAPHS) in markdown
    assert "cookies" not in markdown


def test_a_manual_is_kept_whole_whatever_its_sections_are_called():
    manual = f"<div class=body role=main>{PROSE}<div id=lock-for-share><p>Locks rows.</p></div><p>New in 3.2</p></div>"
    assert kept_by_rules(site(manual), "station 0") == "\n\n".join([*PARAGRAPHS, "Locks rows.", "New in 3.2"])


def test_footnotes_made_of_links_are_not_a_menu():
    manual = f"<div class=body role=main><section>{PROSE}<aside><ul>{LINKS}</ul></aside></section></div>"
    assert extract(manual, URL).markdown.endswith("- [Careers](https://site.example/Careers)")


def test_a_huge_paragraph_is_kept_to_its_end():
    assert kept_by_rules(site(f"<p>Start {'<span>of the tide and </span>' * 7_000}end"), "Start").endswith("and end")


def test_a_headline_is_given_once():
    assert extract(site(f"<h1>How tides work</h1><h1>How tides work</h1>{PROSE}")).markdown.count("How tides") == 1


def test_a_reference_keeps_its_short_lines():
    entries = "".join(
        f"<div>Added in {n}.0</div><p>{text}</p><pre>station({n})</pre>" for n, text in enumerate(PARAGRAPHS)
    )
    assert kept_by_rules(site(f"<div><p>A station.</p>{entries}</div>"), "station").count("Added in") == len(PARAGRAPHS)


def test_headings_lists_code_and_tables_stay_with_their_text():
    extra = (
        f"<h2>Steps</h2><ul><li>{PARAGRAPHS[0]}<li>Wait</ul><pre>go()</pre><table><tr><th>a<th>b<tr><td>1<td>2</table>"
    )
    expected = f"## Steps\n\n- {PARAGRAPHS[0]}\n- Wait\n\n```\ngo()\n```\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"
    assert kept_by_rules(article(extra), "station").endswith(expected)


def test_a_teaser_keeps_its_link_and_drops_a_picture_that_repeats_it():
    cards = "".join(
        f"<div><div><img alt='Port {n}' src=/{n}.png></div><h2><a href=/{n}>Port {n}</a></h2><p>{text}</p></div>"
        for n, text in enumerate(PARAGRAPHS)
    )
    expected = (f"## [Port {n}](https://site.example/{n})\n\n{text}" for n, text in enumerate(PARAGRAPHS))
    assert kept_by_rules(site(cards), "station") == "\n\n".join(expected)


def test_a_page_that_is_only_a_menu_gives_the_menu():
    assert "- [Careers](https://site.example/Careers)" in extract(f"<nav><ul>{LINKS}</ul></nav>", URL).markdown


@pytest.mark.parametrize(
    ("html", "obstacle"),
    [
        ("<div id=root></div><script src=a.js></script>", "script_shell"),
        ("<noscript>You need to enable JavaScript.</noscript><div>Loading…</div><script></script>", "script_shell"),
        ("<header>Sea Ltd</header><div id=app></div><script></script>", "script_shell"),
        ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>", "bot_wall"),
        ("<title>Shop</title><div id=px-captcha></div>", "bot_wall"),
        ("<title>安全验证</title><p>请完成下方验证</p>", "bot_wall"),
        (article("<p>It says: verify you are human.</p>", head="<title>Just a moment...</title>"), None),
        ("<title>On bot checks</title><article><p>They ask you to verify you are human.</p></article>", None),
        ("<p>The service is up.</p><script></script>", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_obstacles(html, obstacle):
    assert extract(html).obstacle == obstacle


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Tides | The Sea Company</title><h1>Menu</h1>", "Tides | The Sea Company"),
        ("<meta property=og:title content='Tides'><svg><title>Icon</title></svg>", "Tides"),
        ("<h1>Only a\n headline</h1>", "Only a headline"),
        (f"<title>{'a' * 5000}</title>", "a" * 299 + "…"),
        ("", ""),
    ],
    ids=lambda value: value[:20],
)
def test_title(html, title):
    assert extract(html).title == title


@pytest.mark.parametrize(
    ("html", "day"),
    [
        ("<meta property=article:published_time content=2024-03-09T10:00:00Z>", "2024-03-09"),
        ('<script type=application/ld+json>{"datePublished": "2024-03-09"}</script>', "2024-03-09"),
        ("<meta name=date content=soon><article><header><time datetime=2024-03-09></time></header>", "2024-03-09"),
        ("<p>On 9 March 2024 it rained.</p>", None),
    ],
)
def test_date(html, day):
    assert extract(html).published_at == day


def test_other_addresses():
    page = extract("<link rel=alternate type=text/markdown href=tides.md><a href=/llms.txt>For models</a>", URL)
    assert (page.markdown_url, page.llms_txt_url) == (f"{URL}.md", "https://site.example/llms.txt")


def test_only_an_empty_page_redirects():
    refresh = "<meta http-equiv=refresh content='0; url=/new'>"
    assert extract(refresh, URL).refresh_url == "https://site.example/new"
    assert extract(article(head=refresh), URL).refresh_url is None


def test_bytes_are_decoded_as_the_page_declares():
    assert extract("<meta charset=gb2312><p>潮汐，镕</p>".encode("gbk")).markdown == "潮汐，镕"


def test_vietnamese_is_composed_across_elements():
    assert extract("<p>Vie<span>\u0323\u0302</span>t</p>").markdown == "Việt"
