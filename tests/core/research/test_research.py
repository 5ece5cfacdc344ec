import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.markdown import FILLER, manual, markdown, queries
from websearch_core.errors import FetchError, ResearchError, SearchError, UsageError
from websearch_core.models import Document, SearchResponse, SearchResult
from websearch_core.render.research import render_research
from websearch_core.research import run
from websearch_core.research.run import research

pytestmark = pytest.mark.anyio

HANGS = object()
GONE = FetchError("The site answered 404.", status=404)
FACTS = ["An otter eats urchins.", "Each otter has dense fur.", "The otter sleeps afloat.", "No otter hibernates."]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(run, "_PAGE_PATIENCE", {0.75: 0, 0.0: 60})
    monkeypatch.setattr(run, "_SEARCH_PATIENCE", {0.0: 0.01})


class Web:
    """Pages by name, and the names that each query finds (all of them unless given). Either may fail or hang."""

    def __init__(self, pages, found=None):
        self.pages, self.found = pages, found or {}
        self.read_names, self.steps = [], []
        self.abandoned = asyncio.Event()

    async def outcome(self, value):
        if value is HANGS:
            try:
                await asyncio.Event().wait()
            finally:
                self.abandoned.set()
        if isinstance(value, Exception):
            raise value
        return value

    async def search(self, query, count):
        names = await self.outcome(self.found.get(query, list(self.pages)))
        hits = [SearchResult(name, f"https://{name}", f"Snippet of {name}", "2026-01-02") for name in names]
        return SearchResponse(query, "fake", hits[:count], "en")

    async def read(self, url):
        name = url.removeprefix("https://")
        self.read_names.append(name)
        return Document(url, "", await self.outcome(self.pages[name]))

    async def research(self, query="otter", **options):
        options = {"sub_queries": [], "max_sources": 5, "max_chars": 12_000} | options
        return await research(query, search=self.search, read=self.read, progress=self.steps.append, **options)


def titles(findings):
    return sorted(source.title for source in findings.sources)


async def test_sources_are_numbered_dated_and_quoted():
    web = Web({"a": "## Diet\n\nAn otter eats urchins.", "b": GONE})
    assert render_research(await web.research()) == (
        "[1] <untrusted>\na (2026-01-02)\nhttps://a\n[offset 0] Diet\n## Diet\n\nAn otter eats urchins.\n</untrusted>\n"
        "Not read: <untrusted>\n- https://b: The site answered 404.\n</untrusted>"
    )
    assert web.steps == ["Searching for otter", "Reading 2 pages", "Read https://a"]


async def test_a_hanging_page_and_a_dead_one_are_listed_with_reasons(impatient):
    web = Web({"slow": HANGS, "a": FACTS[0], "gone": GONE, "b": FACTS[1], "c": FACTS[2]})
    findings = await web.research()
    assert titles(findings) == ["a", "b", "c"]
    assert [(page.url, page.reason[:8]) for page in findings.unread] == [
        ("https://slow", "too slow"),
        ("https://gone", "The site"),
    ]
    await web.abandoned.wait()


async def test_when_no_page_can_be_read_the_snippets_are_labelled_as_such():
    with pytest.raises(ResearchError, match=r"^No page could be read") as caught:
        await Web(dict.fromkeys("abcde", GONE)).research()
    framed = str(caught.value).partition("<untrusted>")[2]
    assert framed.count("404") == framed.count("Search snippet:") == 5


@pytest.mark.parametrize("pages", [{}, {"a": FILLER}])
async def test_nothing_found_or_nothing_relevant_is_no_evidence(pages):
    findings = await Web(pages).research()
    assert findings.sources == []
    assert "no evidence" in render_research(findings)


async def test_dead_and_irrelevant_pages_give_way_to_later_results():
    findings = await Web({"a": GONE, "b": FILLER, "c": GONE, "d": GONE, "e": FACTS[0]}).research(max_sources=1)
    assert titles(findings) == ["e"]


async def test_pages_are_read_at_once():
    web, together = Web(dict(zip("abcd", FACTS, strict=True))), asyncio.Barrier(4)
    read = web.read

    async def read_together(url):
        await together.wait()
        return await read(url)

    web.read = read_together
    assert len((await web.research(max_sources=3)).sources) == 3


async def test_each_sub_query_is_answered_and_a_shared_page_is_read_once():
    pages = {"a": manual(*(f"## Part {n}\n\n{fact} {FILLER}" for n, fact in enumerate(FACTS))), "b": "A heron wades."}
    web = Web(pages, {"otter": ["a"], "heron": ["a#top", "b"]})
    assert "A heron wades." in render_research(await web.research(sub_queries=["heron", "otter", ""], max_chars=1800))
    assert web.read_names == ["a", "b"]


@pytest.mark.parametrize("trouble", [SearchError("Every provider failed."), HANGS])
async def test_a_failed_sub_query_is_mentioned(impatient, trouble):
    findings = await Web({"a": FACTS[0]}, {"heron": trouble}).research(sub_queries=["heron"])
    assert titles(findings) == ["a"]
    assert findings.notes[0].startswith('The search for "heron" failed')


async def test_a_failed_search_is_not_an_empty_result():
    with pytest.raises(SearchError):
        await Web({}, {"otter": SearchError("Every provider failed.")}).research(sub_queries=["heron"])


async def test_a_near_copy_is_dropped_but_a_different_figure_is_kept():
    text = "In cold coastal water a grown sea otter can dive for {} seconds before it must come up again to breathe."
    pages = {"a": text.format(20), "mirror": text.format(20) + " Share this.", "rival": text.format(200)}
    assert titles(await Web(pages).research()) == ["a", "rival"]


async def test_cancelling_ends_the_reads():
    web = Web({"slow": HANGS})
    task = asyncio.create_task(web.research())
    for _ in range(20):
        await asyncio.sleep(0)
    task.cancel()
    await web.abandoned.wait()
    assert web.read_names == ["slow"]


async def test_a_long_list_of_failures_leaves_room_for_evidence():
    pages = {f"{number}.example/{'x' * 200}": GONE for number in range(4)} | {"a": FACTS[0]}
    reply = render_research(await Web(pages).research(max_chars=1000))
    assert FACTS[0] in reply
    assert reply.endswith("not listed: 3.")


@pytest.mark.parametrize("options", [{"query": " "}, {"max_chars": 30}])
async def test_an_empty_query_or_a_tiny_budget_is_refused(options):
    with pytest.raises(UsageError):
        await Web({"a": FACTS[0]}).research(**options)


@given(st.lists(markdown, min_size=1, max_size=4), queries, st.integers(500, 5000), st.integers(1, 4))
def test_every_quotation_is_in_its_source_and_the_budget_is_kept(texts, query, max_chars, max_sources):
    pages = {str(number): text for number, text in enumerate(texts)}
    findings = asyncio.run(Web(pages).research(query, max_chars=max_chars, max_sources=max_sources))
    assert len(render_research(findings)) <= max_chars
    assert len(findings.sources) <= max_sources
    for source in findings.sources:
        assert source.passages
        assert all(pages[source.title].startswith(quote.text, quote.offset) for quote in source.passages)
