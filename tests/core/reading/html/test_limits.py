"""Pages past a limit are refused by name, and odd pages within the limits are read."""

import pytest

from websearch_core.errors import FetchError
from websearch_core.reading.html import extract, to_markdown
from websearch_core.reading.html.limits import Budget, Limit
from websearch_core.reading.html.parsing import parse

ATTRIBUTES = " ".join(f"a{number}" for number in range(12_000))
PAST_A_LIMIT = {
    "size": (lambda: "a" * 11_000_000, "larger than 10 MB"),
    "tags": (lambda: "</p>" * 600_000, "500,000 tags"),
    "crowded_tag": (lambda: f"<p {ATTRIBUTES}>", "10,000 different names"),
    "tag_names": (lambda: "".join(f"<x{n}></x{n}>" for n in range(12_000)), "10,000 different names"),
    "nesting": (lambda: "<div>" * 600 + "a", "512 elements deep"),
    "long_nesting": (lambda: "<div>" * 100_000, "512 elements deep"),
    "nested_templates": (lambda: "<template>" * 100_000, "512 elements deep"),
    "indented_lines": (lambda: "<blockquote>" * 10 + "<pre>" + "a\n" * 700_000, "12,000,000 characters"),
    "long_addresses": (lambda: f"<base href=http://a/{'b' * 1900}/>" + "<a href=c>d</a> " * 7_000, "12,000,000 char"),
}


@pytest.mark.parametrize(("page", "named"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_page_past_a_limit_is_refused(page, named):
    with pytest.raises(FetchError, match=named):
        extract(page())


@pytest.mark.parametrize(
    "page",
    [
        "<br>" * 50_000,
        "<!---->" * 50_000,
        "".join(f"<p><b id={n}>a" for n in range(400)) + "<p>a" * 2_000,
        f"<p {ATTRIBUTES[:300]}>" * 5_000,
        "<p>a" * 14_000,
    ],
    ids=["elements", "comments", "copies", "attributes", "blocks"],
)
def test_a_page_that_would_take_too_much_memory_is_refused(page, monkeypatch):
    monkeypatch.setattr(Limit.MEMORY, "most", 10)
    with pytest.raises(FetchError, match="MB of memory"):
        extract(page)


def test_a_large_manual_is_read():
    section = f"<h2>Function</h2><p>{'It does <code>this</code> and that, as the caller asks. ' * 5}</p><pre>f()</pre>"
    assert extract(section * 2_000).markdown.count("```\nf()\n```") == 2_000


def test_nesting_within_the_limit_is_read():
    assert extract("<div>" * 500 + "deep").markdown == "deep"


def test_tags_that_close_themselves_are_not_nesting():
    assert len(parse("<ul>" + "<li><p>a" * 10_000, Budget()).css("li")) == 10_000


def test_a_comparison_in_a_script_is_not_a_crowded_tag():
    assert extract(f"<script>i<n {ATTRIBUTES}</script><p>Text").markdown == "Text"


def test_a_bulky_tag_left_open_is_not_copied_into_every_paragraph():
    tree = parse(f"<p><a href=/kept title={'a' * 50_000}>x</a><a title={'a' * 50_000}>" + "<p>b" * 3_000, Budget())
    assert len(tree.html) < 200_000
    assert tree.css_first("a").attributes["href"] == "/kept"


@pytest.mark.parametrize("unit", ["word ", "字", "<b>some words</b> "])
def test_a_huge_paragraph_is_cut_and_loses_nothing(unit):
    times = 150_000 // len(to_markdown(unit))
    paragraphs = to_markdown(unit * times).split("\n\n")
    assert len(paragraphs) > 1
    assert "".join(paragraphs).replace(" ", "") == to_markdown(unit).replace(" ", "") * times
