import contextlib
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_cli.terminal.results import show_result
from websearch_core.answers import models as answers
from websearch_core.models import Heading, Page, Passage, SearchResponse, SearchResult
from websearch_core.research.models import Research, Source, Unread

LINK = re.compile(r"\x1b\]8;[^;]*;([^\x1b]*)\x1b\\")
STYLE = re.compile(r"\x1b\[[\d;]*m")
COLOUR = re.compile(r"\x1b\[(\d+;)*[349]\d[;m]")


def plain(screen):
    return STYLE.sub("", LINK.sub("", screen))


def page(markdown, title="Guide", **details):
    return Page("https://a.example/", title, markdown, **{"total_chars": len(markdown), **details})


@pytest.fixture(autouse=True)
def colour_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"TERM": "xterm-256color", "COLUMNS": "60", "FORCE_COLOR": "1"}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def drawn(capsys):
    return lambda result: show_result(result) or capsys.readouterr().out


@pytest.fixture
def in_terminal(start):
    """Runs the command in a pseudo-terminal and gives all that it drew."""
    pty = pytest.importorskip("pty")

    def run(*words, **env):
        ours, theirs = pty.openpty()
        start(*words, env=env, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        screen = b""
        with os.fdopen(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while piece := terminal.read(4096):
                screen += piece
        return screen.decode()

    return run


def test_with_no_arguments_a_terminal_gets_help(in_terminal):
    assert "Commands:" in in_terminal()


def test_a_search_has_a_spinner_colours_and_links(in_terminal, engine):
    screen = in_terminal("search", "tides")
    assert "Searching" in screen
    assert "https://a.example/tides" in LINK.findall(screen)
    assert COLOUR.search(screen)
    assert "<untrusted>" not in screen


def test_no_color(in_terminal, engine):
    screen = in_terminal("search", "tides", NO_COLOR="1")
    assert "The moon pulls the sea." in screen
    assert not COLOUR.search(screen)


def test_a_long_link_stays_on_one_line(drawn):
    url = "https://a.example/" + "x" * 200
    assert url in plain(drawn(SearchResponse("q", "p", [SearchResult("Title", url)], "en")))


def test_markdown_is_drawn_and_the_way_on_is_a_flag(drawn):
    cut = page(
        "A **bold** [link](https://b.example/).", total_chars=900, next_offset=38, outline=[Heading(2, "End", 800)]
    )
    screen = drawn(cut)
    assert "https://b.example/" in LINK.findall(screen)
    assert {"A bold link.", "800 End"} <= {line.strip() for line in plain(screen).splitlines()}
    assert "--offset 38" in " ".join(plain(screen).split())


@pytest.mark.parametrize("text", ["[red]x[/red] :smile:", "List<T>", "<div>kept</div>", "[1]: https://a.example/"])
def test_nothing_is_taken_for_markup(drawn, text):
    assert plain(drawn(page(text, title=text, notes=[text]))).count(text) == 3


def test_a_wide_table_is_not_cut(drawn):
    assert plain(drawn(page(f"| a | b |\n|---|---|\n| {'Z' * 150} | c |"))).count("Z") == 150


@pytest.mark.parametrize("depth", [8, 9, 10, 19, 20, 40])
@pytest.mark.parametrize("nest", [lambda level: "  " * level + "- Z", lambda level: ">" * (level + 1) + " Z\n"])
def test_deep_nesting_loses_no_text(drawn, monkeypatch, nest, depth):
    monkeypatch.setenv("COLUMNS", "80")
    assert plain(drawn(page("\n".join(map(nest, range(depth))) + "\n\nZ"))).count("Z") == depth + 1


def test_source_code_keeps_its_form(drawn):
    code = "# comment\ndef __init__(self):\n    pass"
    assert code in plain(drawn(page(code, title="")))


def test_research_shows_quotations_and_what_was_not_read(drawn):
    source = Source("Tides", "https://a.example/", [Passage("They reach 4.2 m.", 120, ["Bay"])])
    screen = plain(drawn(Research("q", [source], [Unread("https://b.example/", "HTTP 404")])))
    for part in ("[1] Tides", "[offset 120] Bay", "They reach 4.2 m.", "Not read: https://b.example/: HTTP 404"):
        assert part in screen


def test_an_answer_shows_every_warning(drawn):
    answer = answers.Answer(
        "q",
        "standard",
        "They reach 5 m [1].",
        [answers.Source(1, "https://a.example/", "Tides", warnings=["No search returned it."])],
        [answers.Citation(1, "They reach 5 m.", "They reach 4.2 m.", ["5 is not on the page."])],
        status="partial",
        notes=["The reply was cut."],
    )
    screen = plain(drawn(answer))
    for part in ("5 m [1]", "No search returned it.", "4.2 m", "5 is not on the page.", "was cut.", "Partial answer"):
        assert part in screen


PIECES = [
    "\x1b[2J",
    "\x1b]0;t\x07",
    "\x1b\\",
    "\x9b",
    "\u202e",
    "&#27;",
    "&#x202e;",
    "[a](",
    "![",
    "](x)",
    ")",
    "\n",
    "`",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join))
def test_the_web_cannot_control_the_terminal(drawn, text):
    found = SearchResponse("q", "p", [SearchResult(text, f"https://a.example/{text}", text)], "en")
    for result in (found, page(text), page(text, title=""), page("", passages=[Passage(text, 0, [text])])):
        screen = drawn(result)
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", plain(screen) + "".join(LINK.findall(screen)))
