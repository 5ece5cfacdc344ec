import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.errors import UsageError
from websearch_core.reading.urls import has_credentials, has_token, linked_url, shown, typed_url


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("example.org", "https://example.org/"),
        ("//example.org/a?b=1#c", "https://example.org/a?b=1"),
        ("HTTP://Example.ORG:80/A", "http://example.org/A"),
        ("https:/example.org/a", "https://example.org/a"),
        ("<https://example.org/a>", "https://example.org/a"),
        ('"https://example.org/a"', "https://example.org/a"),
        ("“example.org/a”", "https://example.org/a"),
        ("[Tides](https://example.org/a_(b))", "https://example.org/a_(b)"),
        ("https://example.org/a b\n/c\u200b", "https://example.org/a%20b/c"),
        ("https://example.org/a%20b?x=a+b&t=2", "https://example.org/a%20b?x=a+b&t=2"),
        ("https://example.org/?next=http://other.org/", "https://example.org/?next=http://other.org/"),
        ("example.org/@me?at=12:30", "https://example.org/@me?at=12:30"),
        ("例子。中国/页", "https://xn--fsqu00a.xn--fiqs8s/%E9%A1%B5"),
        ("https://my_site.example.org", "https://my_site.example.org/"),
        ("https://example.org\\@other.org/", "https://example.org/@other.org/"),
        ("localhost:3000/app", "http://localhost:3000/app"),
        ("192.168.1.1", "http://192.168.1.1/"),
        ("[::1]:8080", "http://[::1]:8080/"),
    ],
)
def test_a_url_is_understood_as_people_type_it(text, meant):
    assert str(typed_url(text)) == meant


@pytest.mark.parametrize(
    "text",
    [
        *("how do tides work", "tides", "<>", "http://", "https://a b/", "http://[::1", "http://a..b/", "./page.html"),
        *("file:///etc/hosts", "/etc/hosts", "C:\\page.html", "ftp://example.org", "javascript:alert(1)"),
        *("https://example.org:99999/", "https://me:hunter2@example.org:port/", "me:hunter2@example.org"),
    ],
)
def test_anything_else_is_a_usage_error_that_quotes_no_password(text):
    with pytest.raises(UsageError, match="http") as error:
        typed_url(text)
    assert "hunter2" not in str(error.value)


PIECES = ["http://", "https://", "a", "xn--", "例", ".", ":", "/", "\\", "@", "[", "]", "%", "%00", "1", "?", "#", " "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map("".join))
def test_any_text_gives_a_stable_url_or_a_usage_error(text):
    linked = linked_url(typed_url("example.org"), text)
    assert linked is None or linked.scheme in {"http", "https"}
    with contextlib.suppress(UsageError):
        url = typed_url(text)
        assert typed_url(str(url)) == url
        assert shown(url).isprintable()


def test_a_shown_url_holds_no_secret_and_no_markup():
    url = typed_url("https://me:hunter2@example.org/<b> c?page=2&X-Amz-Signature=abc&api_key=def&key=name")
    assert shown(url) == "https://example.org/%3Cb%3E%20c?page=2&X-Amz-Signature=REDACTED&api_key=REDACTED&key=name"


@pytest.mark.parametrize(
    "path",
    [
        "document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
        "share/550e8400-e29b-41d4-a716-446655440000",
        "s/x7k2m9q4w1z8",
        "invite/aB3dE9fGh2",
        "reset?t=9f86d081884c7d659a2feaa0c55ad015",
        "file?sig=a",
        "callback?access_token=short",
    ],
)
def test_a_link_that_may_let_its_holder_in_is_recognised(path):
    url = typed_url(f"example.org/{path}")
    assert has_token(url) or has_credentials(url)


@pytest.mark.parametrize(
    "path",
    [
        "en-US/docs/Web/API/XMLHttpRequest/getAllResponseHeaders",
        "2026/03/14/python-3-14-released-with-free-threading",
        "questions/12345678/how-do-i-use-oauth2-tokens?tab=votes",
        "abs/1706.03762v7",
        "wiki/Thủy_triều?author=someone",
    ],
)
def test_an_ordinary_link_is_not_taken_for_a_secret(path):
    url = typed_url(f"example.org/{path}")
    assert not has_token(url)
    assert not has_credentials(url)
