import json
import sys

import pytest

from tests.support.deepseek import FakeDeepSeek
from tests.support.server import Response
from websearch_core import Client
from websearch_core.render import render

NOTES = "# Tides\n\n" + "Boats rest in the harbour all night long.\n\n" * 60 + "Spring tides reach 4.2 m.\n"


@pytest.fixture
def site(serve, monkeypatch):
    monkeypatch.setenv("WEB_SEARCH_ALLOW_HOSTS", "127.0.0.1")
    return serve(lambda _: Response(NOTES.encode(), headers={"content-type": "text/markdown"}))


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "thủy triều.md").write_text(NOTES, encoding="utf-8")
    return tmp_path / "thủy triều.md"


def test_piped_output_is_the_text_that_a_tool_gives(run, engine):
    run("search", "how", "do tides", "work")
    with Client() as web:
        assert run("search", "how do tides work").stdout == render(web.search("how do tides work")) + "\n"
    assert {request.query["q"] for request in engine.requests} == {"how do tides work"}


def test_filters_reach_the_provider(run, engine):
    filters = "-n 1 -l vi --time-range Week --news --include-domain a.example --exclude-domain b.example,c.example"
    found = json.loads(run("search", "tides", "--json", *filters.split()).stdout)
    asked = engine.requests[0].query
    assert (asked["language"], asked["time_range"], asked["categories"]) == ("vi", "week", "news")
    assert asked["q"] == "tides site:a.example -site:b.example -site:c.example"
    assert [row["url"] for row in found["results"]] == ["https://a.example/tides"]


def test_provider_beats_the_environment(run, engine, monkeypatch):
    monkeypatch.setenv("WEB_SEARCH_PROVIDERS", "tavily")
    assert "from searxng" in run("search", "tides", "--provider", "searxng").stdout


def test_words_after_two_dashes_are_the_query(run, engine):
    assert json.loads(run("search", "--json", "--", "git", "push", "--force").stdout)["query"] == "git push --force"


@pytest.mark.parametrize("line", ["{flags} search tides", "search {flags} tides", "search tides {flags}"])
def test_json_and_env_file_stand_anywhere(run, engine, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEARXNG_URL")
    (tmp_path / "mine.env").write_text(f"SEARXNG_URL={engine.url}\n")
    result = run(*line.format(flags="--json --env-file mine.env").split())
    assert json.loads(result.stdout)["provider"] == "searxng"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["search"], "Missing argument 'QUERY'"),
        (["search", " "], "query is missing or empty"),
        (["search", "x", "-n", "many"], "--count must be a whole number"),
        (["search", "x", "--time-range", "decade"], "--time-range must be one of day, week, month, year"),
        (["search", "x", "--provider", "nope"], "--provider names 'nope', which is unknown"),
        (["research", "x", "--provider", "a:b"], "--provider must be a comma list"),
        (["search", "caf\udce9"], "not in this system's encoding"),
        (["fetch", "file://[x"], "There is no file"),
        (["search", "git", "push", "--force"], "put -- before the query"),
        (["-n", "3", "search", "x"], "No such option"),
        (["--json"], "Missing command"),
        (["serch", "x"], "No such command"),
        (["stats", "--env-file", "missing.env"], "missing.env cannot be read"),
        (["fetch", "ftp://example.org/x"], "http"),
    ],
)
def test_bad_usage_exits_with_2_and_names_the_cause(run, words, cause):
    result = run(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_bad_setting_is_named(run, monkeypatch):
    monkeypatch.setenv("WEB_SEARCH_TIMEOUT_S", "soon")
    result = run("doctor")
    assert result.exit_code == 2
    assert "WEB_SEARCH_TIMEOUT_S" in result.stderr


def test_an_unknown_provider_in_the_environment_is_not_blamed_on_the_option(run, monkeypatch):
    monkeypatch.setenv("WEB_SEARCH_PROVIDERS", "nope")
    assert "WEB_SEARCH_PROVIDERS" in run("search", "tides").stderr


def test_a_failed_search_exits_with_1_and_prints_no_result(run, engine):
    engine.handler = lambda _: Response(status=403)
    result = run("search", "tides", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "searxng" in result.stderr


def test_warnings_go_to_stderr(run, monkeypatch):
    monkeypatch.setenv("FREE_BACKENDS", "altavista")
    result = run("doctor", "--json")
    assert json.loads(result.stdout)["providers"]
    assert result.stderr.startswith("Warning: ")
    assert "altavista" in result.stderr


def test_fetch_pages_through_a_url(run, site):
    first = json.loads(run("fetch", site.url, "-m", 2000, "--json").stdout)
    rest = json.loads(run("fetch", site.url, "--offset", first["next_offset"], "--json").stdout)
    assert first["markdown"] + rest["markdown"] == NOTES


@pytest.mark.parametrize("spell", [str, lambda path: path.name, lambda path: path.as_uri()])
def test_fetch_reads_a_saved_file(run, saved, spell):
    assert "reach 4.2 m" in run("fetch", spell(saved), "-q", "spring", "-m", 800).stdout


@pytest.mark.parametrize(
    "path",
    [
        "./gone",
        "/no/such",
        "~/gone",
        "gone.PDF",
        "docs/gone",
        r"C:\gone",
        "file:///gone",
        "/" + "x" * 5000,
        "gone.docx",
        "gone.html#top",
    ],
)
def test_a_missing_file_is_not_taken_for_a_site(run, path):
    result = run("fetch", path)
    assert result.exit_code == 2
    assert "There is no file" in result.stderr


def test_an_address_without_a_scheme_is_not_taken_for_a_file(run):
    assert "private address" in run("fetch", "127.0.0.1/paper.pdf").stderr


def test_advice_is_spelt_as_a_flag(run, serve, tmp_path, monkeypatch):
    for name, value in serve(lambda _: Response(status=403)).as_the_web(tmp_path).items():
        monkeypatch.setenv(name, value)
    assert "--reader remote" in run("fetch", "https://example.org/?token=secret").stderr


def test_research_quotes_a_page(run, engine, site):
    engine.handler = lambda _: {"results": [{"title": "Tides", "url": site.url, "content": "Tides."}]}
    result = run("research", "spring", "tides", "--sub-query", "tide height", "-m", 1000)
    assert "Spring tides reach 4.2 m." in result.stdout
    assert result.stderr == ""
    assert {request.query["q"] for request in engine.requests} == {"spring tides", "tide height"}


def test_answer_cites_its_sources(run, serve, monkeypatch):
    for name, value in FakeDeepSeek(serve).settings.items():
        monkeypatch.setenv(name, value)
    answer = json.loads(run("answer", "how", "high", "--depth", "fast", "--json").stdout)
    assert (answer["query"], answer["depth"], answer["status"]) == ("how high", "fast", "complete")
    assert answer["sources"]


def test_answer_without_a_key_names_the_variable(run):
    result = run("answer", "why")
    assert result.exit_code == 1
    assert "DEEPSEEK_API_KEY" in result.stderr


def test_stats_count_a_search(run, engine):
    run("search", "tides")
    stats = json.loads(run("stats", "--hours", 2, "--json").stdout)
    assert (stats["hours"], [row["provider"] for row in stats["providers"]]) == (2, ["searxng"])


def test_doctor_fails_only_when_a_real_call_does(run, engine):
    assert run("doctor", "--live").exit_code == 0
    engine.handler = lambda _: Response(status=403)
    assert run("doctor").exit_code == 0
    result = run("doctor", "--live")
    assert result.exit_code == 1
    assert "JSON is not enabled" in result.stdout


def test_cache_clear_forgets_a_search(run, engine):
    run("search", "tides")
    assert run("cache", "clear").stdout == "Cleared 1 cached result.\n"
    assert json.loads(run("cache", "clear", "--json").stdout) == {"cleared": 0}
    assert "(cached)" not in run("search", "tides").stdout


@pytest.mark.parametrize(
    ("words", "passed"),
    [
        ([], []),
        (["--stdio"], ["--stdio"]),
        (["--toolset", "balanced"], ["--toolset", "balanced"]),
        (["serve", "--http", "--port=0", "-h"], ["--http", "--port=0", "-h"]),
        (["--env-file", "x"], ["--env-file", "x"]),
        (["--env-file", "x", "serve", "--http"], ["--env-file", "x", "--http"]),
    ],
)
def test_the_server_gets_its_arguments(run, monkeypatch, words, passed):
    calls = []
    monkeypatch.setattr("websearch_mcp.main.main", calls.append)
    run(*words)
    assert calls == [passed]


@pytest.mark.parametrize("words", [["serve"], ["setup", "cursor"]])
def test_a_missing_server_says_what_to_install(run, monkeypatch, words):
    monkeypatch.setitem(sys.modules, "websearch_mcp", None)
    result = run(*words)
    assert result.exit_code == 1
    assert "pip install packages/websearch-mcp" in result.stderr


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_prints_a_script(run, shell):
    assert f"_WEBSEARCH_COMPLETE={shell}_complete" in run("completion", shell).stdout
