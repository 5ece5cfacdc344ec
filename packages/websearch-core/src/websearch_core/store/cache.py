"""Results kept for a while, within a number of entries and of bytes."""

import hashlib
import json
import os
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from websearch_core.errors import WebsearchError
from websearch_core.store.database import Database

MAX_BYTES = 200_000_000
MAX_BYTES_IN_MEMORY = 32_000_000
_LOOKUPS_KEPT_MINUTES = 720 * 60

_EVICT = """
DELETE FROM websearch_cache WHERE rowid IN (
    SELECT id FROM (
        SELECT rowid AS id, count(*) OVER newest AS place, sum(size) OVER newest AS bytes
        FROM websearch_cache WINDOW newest AS (ORDER BY stored DESC, rowid DESC))
    WHERE place > ? OR bytes > ?)
"""


def key_of(kind: str, *parts: object) -> str:
    """The key for the result that `parts` determine."""
    return f"{kind}:{hashlib.sha256(json.dumps(parts).encode()).hexdigest()}"


@dataclass(frozen=True)
class Entry:
    value: Any
    age: float


class Cache:
    """Maps keys to JSON values. The caller judges an entry's age, so a lowered TTL takes effect at once."""

    def __init__(self, database: Database, max_entries: int, max_bytes: int = MAX_BYTES) -> None:
        self._database = database
        self._max_entries = max_entries
        self._max_bytes = max_bytes

    def get(self, key: str) -> Entry | None:
        now = self._database.clock()

        def find(db: sqlite3.Connection) -> list[Any]:
            query = "SELECT stored, value FROM websearch_cache WHERE key = ? AND expires > ? AND stored <= ?"
            return db.execute(query, (key, now, now)).fetchall()

        if rows := self._database.run_in_memory(find) + self._database.run(find):
            stored, value = max(rows)
            with suppress(ValueError):  # SQLite does not notice damage inside a value.
                return Entry(json.loads(value), now - stored)
        return None

    def look_up(self, key: str, ttl_s: float) -> Any:
        """The value at `key` if it is younger than `ttl_s`, or else None. It counts towards the hit rate."""
        entry = self.get(key)
        value = entry.value if entry and entry.age < ttl_s else None
        self._count_lookup(hit=value is not None)
        return value

    def put(self, key: str, value: object, keep_s: float, *, memory_only: bool = False) -> None:
        if keep_s <= 0:
            return
        now = self._database.clock()
        data = json.dumps(value, ensure_ascii=False).encode(errors="replace")

        def insert(db: sqlite3.Connection) -> None:
            row = (key, now, now + keep_s, len(data), data)
            db.execute("INSERT OR REPLACE INTO websearch_cache VALUES (?, ?, ?, ?, ?)", row)
            db.execute("DELETE FROM websearch_cache INDEXED BY websearch_cache_age WHERE expires <= ?", (now,))
            on_disk = not (memory_only or self._database.problem)
            limits = (self._max_entries, self._max_bytes if on_disk else MAX_BYTES_IN_MEMORY)
            entries, size = db.execute("SELECT count(*), total(size) FROM websearch_cache").fetchone()
            if entries > limits[0] or size > limits[1]:
                db.execute(_EVICT, limits)

        (self._database.run_in_memory if memory_only else self._database.run)(insert)

    def clear(self) -> int:
        """Remove every entry, and say how many there were. Raises WebsearchError if the file keeps any."""

        def delete(db: sqlite3.Connection) -> int:
            return db.execute("DELETE FROM websearch_cache").rowcount

        removed = self._database.run_in_memory(delete) + self._database.run(delete)
        if (problem := self._database.problem) and os.path.exists(path := self._database.path):  # noqa: PTH110
            raise WebsearchError(f"The cache at {path} could not be cleared: {problem}. Try again, or delete the file.")
        self._database.run(lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall())
        return removed

    def _count_lookup(self, *, hit: bool) -> None:
        minute = int(self._database.clock() // 60)

        def count(db: sqlite3.Connection) -> None:
            add = "UPDATE websearch_lookups SET hits = hits + ?, total = total + 1 WHERE minute = ?"
            if not db.execute(add, (hit, minute)).rowcount:
                db.execute("INSERT INTO websearch_lookups VALUES (?, ?, 1)", (minute, hit))
                db.execute("DELETE FROM websearch_lookups WHERE minute < ?", (minute - _LOOKUPS_KEPT_MINUTES,))

        self._database.run(count)

    def lookups(self, since: float) -> tuple[int, int]:
        """The hits, and all lookups, from that time on."""
        query = "SELECT total(hits), total(total) FROM websearch_lookups WHERE minute >= ?"
        hits, total = self._database.run(lambda db: db.execute(query, (since // 60,)).fetchone())
        return int(hits), int(total)
