"""The routes' records for one job, kept in the store so that every process learns from the others."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from websearch_core.roster import Route
from websearch_core.routing.health import HOUR, Standing
from websearch_core.store.database import Database

T = TypeVar("T")
_FORGET_AFTER_S = 7 * 24 * HOUR


@dataclass
class Records:
    now: float
    standings: dict[str, Standing] = field(default_factory=dict)
    hedge_credit: dict[str, float] = field(default_factory=dict)

    def __getitem__(self, route: Route) -> Standing:
        return self.standings.setdefault(route.id, Standing(route.label, used_at=self.now))


class Board:
    def __init__(self, database: Database, job: str) -> None:
        self.job = job
        self.clock = database.clock
        self._database = database

    def read(self) -> Records:
        return self._database.run(self._load)

    def update(self, change: Callable[[Records], T]) -> T:
        """Apply `change` while no other process can."""

        def apply(db: sqlite3.Connection) -> T:
            db.execute("BEGIN IMMEDIATE")
            records = self._load(db)
            result = change(records)
            text = json.dumps([records.standings, records.hedge_credit], default=vars)
            db.execute("INSERT OR REPLACE INTO websearch_state VALUES (?, ?)", (self.job, text))
            return result

        return self._database.run(apply)

    def _load(self, db: sqlite3.Connection) -> Records:
        now = self.clock()
        row = db.execute("SELECT value FROM websearch_state WHERE name = ?", (self.job,)).fetchone()
        try:
            standings, hedge_credit = json.loads(row[0]) if row else ({}, {})
            # A record from the future was written before the clock was put back.
            recent = {key: kept for key, kept in standings.items() if -5 < now - kept["used_at"] < _FORGET_AFTER_S}
            return Records(now, {key: Standing(**kept) for key, kept in recent.items()}, hedge_credit)
        except (ValueError, TypeError, KeyError, AttributeError):  # A damaged record is soon learnt again.
            return Records(now)
