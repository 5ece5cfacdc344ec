"""The SQLite file, and the copy in memory that stands in whenever the file cannot be used."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from websearch_core.settings import default_cache_db

T = TypeVar("T")

FORMAT = 1
# The file may belong to another program too, so every name has our prefix and the version is kept in a table.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS websearch_format (version INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS websearch_cache (key TEXT PRIMARY KEY, stored REAL, expires REAL, size INTEGER, value BLOB);
CREATE INDEX IF NOT EXISTS websearch_cache_age ON websearch_cache (stored, expires, size);
CREATE TABLE IF NOT EXISTS websearch_lookups (minute INTEGER PRIMARY KEY, hits INTEGER, total INTEGER);
CREATE TABLE IF NOT EXISTS websearch_attempts (
    id INTEGER PRIMARY KEY, at REAL, job TEXT, label TEXT, outcome TEXT, seconds REAL, reason TEXT);
CREATE TABLE IF NOT EXISTS websearch_state (name TEXT PRIMARY KEY, value TEXT);
INSERT OR IGNORE INTO websearch_format VALUES ({FORMAT});
COMMIT;
"""
_BUSY_WAIT_S = 0.5
_REST_S = 10


class Database:
    """Runs queries without ever failing a call. `problem` says why the file is not in use."""

    def __init__(self, path: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self.path = path or default_cache_db()
        self.clock = clock
        self.problem: str | None = None
        self._surely_ours = path is None
        self._lock = threading.Lock()
        self._file: sqlite3.Connection | None = None
        self._memory: sqlite3.Connection | None = None
        self._resting_until = 0.0

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` as one transaction on the file, or else in memory."""
        with self._lock:
            if self.clock() >= self._resting_until:
                try:
                    self._file = self._file or self._open_file()
                    with self._file:
                        result = work(self._file)
                    self.problem = None
                    return result
                except (sqlite3.Error, OSError, UnicodeError) as error:
                    self._rest(error)
        return self.run_in_memory(work)

    def run_in_memory(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            self._memory = self._memory or _connect(":memory:")
            with self._memory:
                return work(self._memory)

    def close(self) -> None:
        with self._lock:
            for connection in filter(None, (self._file, self._memory)):
                connection.close()
            self._file = self._memory = None

    def _open_file(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # It holds what the user searched for and read.
        return _connect(self.path)

    def _rest(self, error: Exception) -> None:
        self.problem = getattr(error, "strerror", None) or str(error)
        self._resting_until = self.clock() + _REST_S
        if self._file:
            self._file.close()
            self._file = None
        damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
        if damaged and self._surely_ours:
            with suppress(OSError):
                aside = self.path.replace(self.path.with_suffix(".damaged"))
                self.problem += f"; it was moved to {aside.name}, and a new one will be made"


def _connect(target: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(target, timeout=_BUSY_WAIT_S, isolation_level="IMMEDIATE", check_same_thread=False)
    try:
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'websearch_format'").fetchall():
            connection.execute("PRAGMA auto_vacuum = FULL")  # Deleted entries give their space back to the disk.
            with suppress(sqlite3.OperationalError):  # Another process is switching it at this moment.
                connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(_SCHEMA)
        if connection.execute("SELECT max(version) FROM websearch_format").fetchone()[0] != FORMAT:
            raise sqlite3.NotSupportedError("it was written by a newer websearch, and is left as it is")
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304")
    except BaseException:
        connection.close()
        raise
    return connection
