import pytest

from tests.support.reading import article
from tests.support.server import Response
from websearch_providers.sites.specs import STACKEXCHANGE

pytestmark = pytest.mark.anyio

URL = "https://stackoverflow.com/questions/1/tides"


def post(body, score, **fields):
    return {"body": body, "score": score, "creation_date": 1772359200, "owner": {"display_name": "Ren&#233;"}} | fields


THREAD = {
    "questions/1": [post("<p>How?</p>", 5, question_id=1, title="Sort a List&lt;Tide&gt;", tags=["java"], link=URL)],
    "questions/1/answers": [
        post("<pre><code>if (a &lt; b)\n    swap();\n</code></pre>", 9, answer_id=2, is_accepted=False),
        post("<p>Use <code>sort</code>.</p>", 4, answer_id=3, is_accepted=True, owner={}),
    ],
    "answers/2": [{"question_id": 1}],
    "comments": [post("Slow for <i>big</i> lists.", 1, post_id=2)],
}


@pytest.fixture
def stack(web):
    """`stack(**wrapper)` serves THREAD with those fields in every reply's wrapper."""

    def make(status=200, **wrapper):
        def handler(request):
            if request.host != "api.stackexchange.com":
                return article()
            path = "comments" if request.path.endswith("/comments") else request.path.removeprefix("/2.3/")
            return Response({"items": THREAD.get(path, []), "has_more": False} | wrapper, status)

        return web(handler, STACKEXCHANGE)

    return make


async def test_a_question_comes_with_every_answer_and_comment(stack):
    client, server = stack()
    page = await client.fetch(URL)
    assert (page.reader, page.title, page.published_at) == ("stackexchange", "Sort a List<Tide>", "2026-03-01")
    assert page.markdown == (
        "# Sort a List<Tide>\n\nscore 5 · René · 2026-03-01 · java · 2 answers\n\nHow?\n\n"
        "## Accepted answer · score 4 · anonymous · 2026-03-01\n\nUse `sort`.\n\n"
        "## Answer · score 9 · René · 2026-03-01\n\n```\nif (a < b)\n    swap();\n```\n\n"
        "Comments:\n- René: Slow for *big* lists."
    )
    assert server.requests[-1].path == "/2.3/posts/1;3;2/comments"
    assert {(each.query["site"], each.query["filter"]) for each in server.requests} == {
        ("stackoverflow.com", "withbody")
    }


@pytest.mark.parametrize("url", ["stackoverflow.com/a/2/99", f"{URL}/2"])
async def test_a_linked_answer_comes_first(stack, url):
    client, _ = stack()
    markdown = (await client.fetch(url)).markdown
    assert markdown.index("How?") < markdown.index("swap()") < markdown.index("Accepted")


async def test_a_fragment_names_an_answer_on_any_site_of_the_network(stack):
    client, server = stack()
    assert (await client.fetch("unix.stackexchange.com/q/1#2")).markdown.startswith("## Answer")
    assert server.requests[0].query["site"] == "unix.stackexchange.com"


async def test_what_was_cut_is_said(stack):
    client, _ = stack(has_more=True)
    assert [note.partition(":")[0] for note in (await client.fetch(URL)).notes] == [
        "The answers were cut",
        "The comments were cut",
    ]


@pytest.mark.parametrize("path", ["questions/404/gone", "questions/tagged/java", "users/1"])
async def test_other_pages_are_read_the_ordinary_way(stack, path):
    client, _ = stack()
    assert (await client.fetch(f"stackoverflow.com/{path}")).reader == "local"


@pytest.mark.parametrize(
    "wrapper",
    [{"backoff": 60}, {"status": 400, "error_id": 502, "error_message": "more requests available in 600 seconds"}],
)
async def test_the_api_is_left_alone_for_as_long_as_it_asks(stack, wrapper):
    client, server = stack(**wrapper)
    await client.fetch(URL)
    assert (await client.fetch("stackoverflow.com/q/8")).reader == "local"
    assert "/2.3/questions/8" not in [request.path for request in server.requests]
