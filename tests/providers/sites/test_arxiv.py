import asyncio

import pytest

from tests.support.reading import article, typed
from websearch_providers.sites.specs import ARXIV

pytestmark = pytest.mark.anyio

ENTRY = """<entry>
  <id>http://arxiv.org/abs/2603.01234v2</id>
  <title>Tides where
    $h &lt; 1$</title>
  <published>2026-03-01T10:00:00Z</published><updated>2026-04-02T10:00:00Z</updated>
  <summary>  We measure
    the sea.</summary>
  <author><name>A. Moon</name><arxiv:affiliation>Sky</arxiv:affiliation></author><author><name>B. Sun</name></author>
  <category term="physics.ao-ph"/><arxiv:doi>10.1000/tide</arxiv:doi>
</entry>"""
ERROR = "<entry><id>http://arxiv.org/api/errors#incorrect_id_format</id><title>Error</title></entry>"


def feed(entry):
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"'
    return f"<feed {spaces}><title>Query</title>{entry}</feed>"


def arxiv(answer):
    return lambda request: typed(answer, "application/atom+xml") if request.path == "/api/query" else article()


async def test_a_paper_has_its_record_and_the_way_to_its_full_text(web):
    client, server = web(arxiv(feed(ENTRY)), ARXIV)
    page = await client.fetch("arxiv.org/abs/2603.01234")
    assert (page.reader, page.published_at) == ("arxiv", "2026-03-01")
    assert page.markdown == (
        "# Tides where $h < 1$\n\n- Authors: A. Moon, B. Sun\n- Submitted: 2026-03-01\n"
        "- Version: 2603.01234v2, 2026-04-02\n- Subjects: physics.ao-ph\n- DOI: 10.1000/tide\n\n"
        "## Abstract\n\nWe measure the sea."
    )
    assert "https://arxiv.org/pdf/2603.01234v2" in page.notes[0]
    assert [(each.host, each.query) for each in server.requests] == [("export.arxiv.org", {"id_list": "2603.01234"})]


@pytest.mark.parametrize("answer", [feed(""), feed(ERROR), "Rate exceeded."])
async def test_a_failure_with_status_200_falls_back_to_the_page(web, answer):
    client, _ = web(arxiv(answer), ARXIV)
    assert (await client.fetch("arxiv.org/abs/hep-th/9901001")).reader == "local"


async def test_papers_asked_for_together_do_not_wait_for_the_rate_limit(web):
    client, _ = web(arxiv(feed(ENTRY)), ARXIV)
    pages = await asyncio.gather(*(client.fetch(f"arxiv.org/abs/2603.0123{n}") for n in range(3)))
    assert sorted(page.reader for page in pages) == ["arxiv", "local", "local"]
