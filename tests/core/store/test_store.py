import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from websearch_core import Client, SearchResult, WebsearchError
from websearch_core.render import render
from websearch_core.settings import default_cache_db
from websearch_core.store.cache import Cache
from websearch_core.store.database import Database
from websearch_core.store.log import Log
from websearch_core.testing import fake_provider

FAKE = fake_provider(search=[SearchResult("Tides", "https://a.example/")])


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "new" / "cache.db", Clock())) as database:
        yield database


def sql(path, script):
    with closing(sqlite3.connect(path)) as db, db:
        return [db.execute(statement).fetchall() for statement in script.split(";")][-1]


def search_twice(path):
    """What doctor says of the store after searches that must work, and be cached, whatever its state."""
    with Client(plugins=[FAKE], cache_db=path) as web:
        assert [web.search("tides").cached for _ in range(2)] == [False, True]
        return web.doctor().store_problem


def test_entries_age_and_expire(database):
    cache = Cache(database, 10)
    cache.put("key", {"text": "giá 潮"}, keep_s=60)
    database.clock.now += 59
    assert (cache.get("key").value, cache.get("key").age) == ({"text": "giá 潮"}, 59)
    database.clock.now += 1
    assert cache.get("key") is None


@pytest.mark.parametrize("limits", [{"max_entries": 3}, {"max_entries": 99, "max_bytes": 350}])
def test_the_oldest_entries_make_room(database, limits):
    cache = Cache(database, **limits)
    for key in "abcde":
        cache.put(key, "x" * 100, keep_s=60)
    assert [key for key in "abcde" if cache.get(key)] == ["c", "d", "e"]


def test_clearing_gives_the_space_back(database):
    cache = Cache(database, 99)
    for n in range(20):
        cache.put(str(n), "x" * 200_000, keep_s=60)
    cache.put("private", "x", keep_s=60, memory_only=True)
    assert cache.clear() == 21
    assert sum(file.stat().st_size for file in database.path.parent.iterdir()) < 200_000


def test_the_log_keeps_the_latest_rows(database):
    log = Log(database, max_rows=3)
    for n in range(5):
        log.add("search", str(n), "ok", 0.1)
    assert [attempt.label for attempt in log.since(0)] == ["2", "3", "4"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_the_file_is_private(database):
    Cache(database, 1).put("key", 1, keep_s=60)
    assert {file.stat().st_mode & 0o077 for file in database.path.parent.iterdir()} == {0}


def test_the_tables_of_web_search_mcp_free_are_left_alone(tmp_path):
    path = tmp_path / "cache.db"
    sql(path, "CREATE TABLE entries (key, value, expires_at); INSERT INTO entries VALUES ('k', 'v', 1)")
    assert search_twice(path) is None
    with Client(plugins=[FAKE], cache_db=path) as web:
        assert web.clear_cache() == 1
    assert sql(path, "SELECT * FROM entries") == [("k", "v", 1)]


def test_a_file_that_might_not_be_ours_is_never_overwritten(tmp_path):
    (path := tmp_path / "thesis.docx").write_bytes(b"my thesis" * 999)
    assert "not a database" in search_twice(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"my thesis" * 999]


def test_our_own_damaged_file_is_moved_aside():
    path = default_cache_db()
    path.parent.mkdir(parents=True)
    path.write_bytes(b"garbage" * 999)
    assert "moved to cache.damaged" in search_twice(None)
    assert search_twice(None) is None


def test_a_newer_format_is_left_alone(tmp_path):
    sql(
        path := tmp_path / "cache.db",
        "CREATE TABLE websearch_format (version); INSERT INTO websearch_format VALUES (2)",
    )
    before = path.read_bytes()
    assert "newer websearch" in search_twice(path)
    assert path.read_bytes() == before


def test_a_file_that_cannot_be_used_is_not_called_cleared_or_empty(tmp_path):
    (path := tmp_path / "cache.db").write_text("Not a database, but somebody's notes.")
    with Client(plugins=[FAKE], cache_db=path) as web:
        assert "The store cannot be used (file is not a database)" in render(web.stats())
        with pytest.raises(WebsearchError, match="could not be cleared: file is not a database"):
            web.clear_cache()


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert search_twice(tmp_path / "file" / "cache.db")


def test_a_locked_file(tmp_path, monkeypatch):
    monkeypatch.setattr("websearch_core.store.database._BUSY_WAIT_S", 0.01)
    with closing(sqlite3.connect(path := tmp_path / "cache.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "locked" in search_twice(path)


def test_a_full_disk_is_rested_and_tried_again(database):
    cache = Cache(database, 99)
    database.run(lambda db: db.execute("PRAGMA max_page_count = 20").fetchall())
    cache.put("big", "x" * 500_000, keep_s=60)
    assert "full" in database.problem
    assert cache.get("big")
    database.clock.now += 11
    cache.put("later", "x", keep_s=60)
    assert database.problem is None


def test_damaged_values_are_misses(tmp_path):
    search_twice(path := tmp_path / "cache.db")
    sql(path, "UPDATE websearch_cache SET value = x'ff00'; UPDATE websearch_state SET value = '[1, 2]'")
    assert search_twice(path) is None


WRITER = """
import itertools, pathlib, sys
from websearch_core.store.cache import Cache
from websearch_core.store.database import Database
cache = Cache(Database(pathlib.Path(sys.argv[1])), 50)
for n in itertools.count():
    cache.put(str(n), "x" * 100_000, 60)
    print(n, flush=True)
"""


def test_a_kill_in_mid_write_leaves_a_sound_file(tmp_path):
    path = tmp_path / "cache.db"
    with subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) as writer:
        while writer.stdout.readline().strip() not in {b"20", b""}:
            pass
        writer.kill()
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    assert sql(path, "SELECT count(*) > 20 FROM websearch_cache") == [(1,)]
    assert search_twice(path) is None
