"""A store of each released format opens whole. The dumps are frozen: a change that breaks one needs a migration."""

import functools
import sqlite3
from contextlib import closing
from pathlib import Path

from websearch_core import Can, Client, Provider, Spec, Tier
from websearch_core.store.database import Database
from websearch_core.testing import fake_provider

WRITTEN_AT = 1_800_000_000


def test_format_1(tmp_path, monkeypatch):
    with closing(sqlite3.connect(path := tmp_path / "cache.db")) as db:
        db.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    monkeypatch.setattr("websearch_core.client.Database", functools.partial(Database, clock=lambda: WRITTEN_AT + 10))
    plugins = [fake_provider("spent", search=[]), fake_provider("sound", search=[])]

    with Client(plugins=[*plugins, Spec("oracle", Provider, Can.ANSWER, keyless=Tier.OWN)], cache_db=path) as web:
        found, answer, stats, doctor = web.search("tides"), web.answer("tides?", "deep"), web.stats(), web.doctor()

    assert [(row.title, row.published_at) for row in found.results] == [("潮汐 tides", "2026-03-09")]
    assert (answer.text, answer.citations[0].passage, answer.usage.total_tokens) == ("High [1].", "Very high.", 12)
    assert answer.segments[0].sources == answer.sources
    assert {row.provider: row.calls for row in stats.providers} == {"spent": 1, "sound": 1, "oracle": 1}
    assert [check.provider for check in doctor.providers if check.status == "cooling"] == ["spent"]
    assert doctor.store_problem is None
