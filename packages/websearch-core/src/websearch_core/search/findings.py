"""What a search found, before it is cut to the caller's count. This is what the cache holds."""

from dataclasses import dataclass, field
from typing import Any

from websearch_core.models import SearchResult


@dataclass(frozen=True)
class Findings:
    provider: str
    rows: list[SearchResult]
    notes: list[str]
    passing_notes: list[str] = field(default_factory=list)  # True of this call only.
    lasting: bool = True  # False for an empty or second-best answer, which is not cached.
    storable: bool = True

    def to_json(self) -> dict[str, Any]:
        return {"provider": self.provider, "rows": [vars(row) for row in self.rows], "notes": self.notes}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Findings":
        return cls(stored["provider"], [SearchResult(**row) for row in stored["rows"]], stored["notes"])
