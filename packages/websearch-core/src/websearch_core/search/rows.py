"""What is done to providers' rows: tidy them, merge duplicates, fuse lists, and spread them over domains."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from websearch_core.models import SearchResult
from websearch_core.search.domains import host_of
from websearch_core.text.clean import clean, one_line
from websearch_core.text.dates import iso_date

_WEB_URL = re.compile(r"https?://\S{1,2040}", re.IGNORECASE)
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|msclkid|srsltid)=")
_ROW_CHARS = 520  # Five rows, with their framing and a note, stay under 3,000 characters.
_FUSION_K = 60


def sound(rows: Iterable[SearchResult]) -> list[SearchResult]:
    """The rows that lead to a web page, with every field of the type that it promises."""
    kept = []
    for row in rows:
        url = clean(row.url or "").strip().replace(" ", "%20")
        if _WEB_URL.fullmatch(url) and (host := host_of(url)):
            score = row.score if isinstance(row.score, int | float) and abs(row.score) < 1e18 else None
            title = one_line(row.title or "", 120) or host
            kept.append(SearchResult(title, url, clean(row.snippet or ""), iso_date(row.published_at), score))
    return kept


def fused(lists: Sequence[Sequence[SearchResult]]) -> list[SearchResult]:
    """One row for each page, by reciprocal rank fusion. A single list keeps its order and its scores."""
    votes: defaultdict[str, float] = defaultdict(float)
    best: dict[str, SearchResult] = {}
    for rows in lists:
        pages = [page_of(row.url) for row in rows]
        for rank, page in enumerate(dict.fromkeys(pages), 1):
            votes[page] += 1 / (_FUSION_K + rank)
        for page, row in zip(pages, rows, strict=True):
            first = best.setdefault(page, row)
            snippet = max(first.snippet, row.snippet, key=len)
            best[page] = replace(first, snippet=snippet, published_at=first.published_at or row.published_at)
    ranked = sorted(best, key=lambda page: -votes[page])
    return [best[page] if len(lists) == 1 else replace(best[page], score=round(votes[page], 4)) for page in ranked]


def page_of(url: str) -> str:
    """What the URLs of one page have in common."""
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""  # A single-page app's path.
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{query}#{route}"


def shortened(rows: Iterable[SearchResult], query: str) -> list[SearchResult]:
    from websearch_core.reading.passages import best_snippet

    def room(row: SearchResult) -> int:
        return max(120, min(300, _ROW_CHARS - len(row.title) - len(row.url)))

    return [replace(row, snippet=best_snippet(row.snippet, query, room(row))) for row in rows]


def are_unrelated(rows: Iterable[SearchResult], query: str) -> bool:
    """True when no row shares a term with the query: some engines answer a suspected robot with a page of decoys."""
    from websearch_core.text.terms import terms

    wanted = set(terms(query))
    return bool(wanted) and all(wanted.isdisjoint(terms(f"{row.title} {row.snippet} {row.url}")) for row in rows)


def spread(rows: Sequence[SearchResult], count: int, per_domain: int) -> list[SearchResult]:
    """The first `count` rows. Those past their domain's cap move to the end, so the cap never shortens the list."""
    seen: Counter[str] = Counter()

    def is_surplus(row: SearchResult) -> bool:
        seen[host := host_of(row.url)] += 1
        return 0 < per_domain < seen[host]

    return sorted(rows, key=is_surplus)[:count]
