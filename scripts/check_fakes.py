# /// script
# requires-python = ">=3.11"
# dependencies = ["exa-py", "keenable", "pytest", "tavily-python", "trustme"]
# ///
"""Check the tests' stand-ins against the vendors' own SDKs, on loopback.

Each SDK's requests must be accepted, and it must understand the stand-in's results and refusals.

Usage: uv run scripts/check_fakes.py
"""

import sys
from dataclasses import replace
from pathlib import Path

import keenable
import pytest
import tavily
from exa_py import Exa

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.server import Server
from tests.support.vendors import GONE, KEY, PAGE, TITLE, Vendors, hits_for

URL = "https://harbour.example/tides"
FIRST = hits_for("tides")[0]


def check_tavily(base):
    for key in (KEY, None):
        client = tavily.TavilyClient(key, api_base_url=base)
        row = client.search(
            "tides", max_results=3, time_range="week", include_domains=["a.example"], country="vietnam", language="vi"
        )["results"][0]
        assert (row["title"], row["url"], row["content"]) == FIRST
        pages = client.extract([URL, GONE], format="markdown")
        assert (pages["results"][0]["raw_content"], pages["failed_results"][0]["url"]) == (PAGE, GONE)
        with pytest.raises(tavily.BadRequestError, match="too long"):
            client.search("x" * 401)
    with pytest.raises(tavily.InvalidAPIKeyError, match="Unauthorized"):
        tavily.TavilyClient("wrong", api_base_url=base).search("tides")


def check_exa(base):
    client = Exa(KEY, base_url=base)
    row = client.search(
        "tides",
        num_results=3,
        include_domains=["a.example"],
        exclude_domains=["b.example"],
        start_published_date="2026-03-01T00:00:00.000Z",
        category="news",
        user_location="VN",
        contents={"highlights": True},
    ).results[0]
    assert (row.title, row.url, *row.highlights) == FIRST
    assert row.published_date.startswith("2026-03-09")
    page = client.get_contents([URL], text=True, max_age_hours=0).results[0]
    assert (page.title, page.text) == (TITLE, PAGE)
    assert client.get_contents([GONE], text=True).statuses[0].status == "error"
    with pytest.raises(ValueError, match="401"):
        Exa("wrong", base_url=base).search("tides")


def check_keenable(base):
    for key in (KEY, None):
        with keenable.Keenable(key, base_url=base) as client:
            row = client.search("tides", site="a.example", published_after="2026-03-01")[0]
            assert (row.title, row.url, row.snippet) == FIRST
            assert row.published_at.startswith("2026-03-09")
            page = client.fetch(URL)
            assert (page.title, page.content) == (TITLE, PAGE)
            with pytest.raises(keenable.KeenableAPIError, match="not found"):
                client.fetch(GONE)
    with keenable.Keenable("wrong", base_url=base) as client, pytest.raises(keenable.KeenableAuthError):
        client.search("tides")


def main():
    vendors = Vendors()
    for host, check in {
        "api.tavily.com": check_tavily,
        "api.exa.ai": check_exa,
        "api.keenable.ai": check_keenable,
    }.items():
        with Server(lambda request, host=host: vendors(replace(request, host=host))) as server:
            check(server.url)
        print(f"{host}: the SDK and the stand-in agree on {len(server.requests)} requests")


if __name__ == "__main__":
    main()
