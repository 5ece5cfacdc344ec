"""The manual's example, installed through its entry point."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.server import Response
from websearch_core import AsyncClient, SearchResult

pytestmark = pytest.mark.anyio
MANUAL = Path(__file__).parents[2] / "docs" / "writing-a-provider.md"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL))
    [(group, points)] = tomllib.loads(blocks["toml"])["project"]["entry-points"].items()
    (tmp_path / "websearch_acme.py").write_text(blocks["python"], encoding="utf-8")
    (metadata := tmp_path / "websearch_acme-0.1.0.dist-info").mkdir()
    (metadata / "entry_points.txt").write_text(f"[{group}]\nacme = {points['acme']}\n", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("websearch_acme", None)


def acme(request):
    if request.headers["authorization"] != "Bearer good":
        return Response(status=401)
    return {"hits": [{"title": "Tides", "url": "https://example.org/", "text": f"This {request.json['within']}."}]}


@pytest.mark.usefixtures("installed")
async def test_the_example_searches_and_rotates_its_keys(serve, tmp_path):
    async with AsyncClient(settings=serve(acme).as_the_web(tmp_path) | {"ACME_API_KEY": "wrong,good"}) as client:
        found = await client.search("tides", time_range="week")
    assert (found.provider, found.results) == ("acme", [SearchResult("Tides", "https://example.org/", "This week.")])
    assert found.notes == ["acme (key 1): the key was refused (HTTP 401); check ACME_API_KEY."]
