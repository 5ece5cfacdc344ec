"""The log of attempts that the statistics come from. It holds no query, URL or key."""

import sqlite3
from dataclasses import astuple, dataclass
from typing import Literal

from websearch_core.store.database import Database

Outcome = Literal["ok", "empty", "failed", "cancelled"]


@dataclass(frozen=True)
class Attempt:
    at: float
    job: str
    label: str
    outcome: Outcome
    seconds: float
    reason: str


class Log:
    def __init__(self, database: Database, max_rows: int) -> None:
        self._database = database
        self._max_rows = max_rows

    def add(self, job: str, label: str, outcome: Outcome, seconds: float, reason: str = "") -> None:
        """Record that the route `label` was asked to "search", "read" or "answer"."""
        row = astuple(Attempt(self._database.clock(), job, label, outcome, seconds, reason))

        def insert(db: sqlite3.Connection) -> None:
            db.execute("INSERT INTO websearch_attempts VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
            db.execute("DELETE FROM websearch_attempts WHERE id <= last_insert_rowid() - ?", (self._max_rows,))

        self._database.run(insert)

    def since(self, start: float) -> list[Attempt]:
        query = "SELECT at, job, label, outcome, seconds, reason FROM websearch_attempts WHERE at >= ? ORDER BY id"
        return [Attempt(*row) for row in self._database.run(lambda db: db.execute(query, (start,)).fetchall())]
