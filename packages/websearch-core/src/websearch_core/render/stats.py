"""The text of the statistics."""

from websearch_core.render.frame import note_lines
from websearch_core.render.table import columns
from websearch_core.stats import ProviderStats, Stats

_HEADER = ("job", "provider", "calls", "success", "p50 ms", "p95 ms", "cooling until")


def render_stats(stats: Stats) -> str:
    notes = [f"The store cannot be used ({stats.store_problem}), so calls may be missing."] * bool(stats.store_problem)
    return "\n".join([_figures(stats), *note_lines(notes)])


def _figures(stats: Stats) -> str:
    period = "the last hour" if stats.hours == 1 else f"the last {stats.hours} hours"
    if not (stats.providers or stats.cache_lookups):
        return f"No calls in {period}."
    lines = [f"Calls in {period}:"]
    if stats.providers:
        lines += columns([_HEADER, *map(_row, stats.providers)])
    if errors := [row for row in stats.providers if row.last_error]:
        lines += [
            "Latest errors:",
            *(f"- {row.provider} ({row.job}), {_time(row.last_error_at)}: {row.last_error}" for row in errors),
        ]
    hit_rate = _share(stats.cache_hits, stats.cache_lookups)
    return "\n".join([*lines, f"Cache hit rate: {hit_rate} ({stats.cache_hits} of {stats.cache_lookups})"])


def _row(row: ProviderStats) -> list[str]:
    latencies = ["-" if ms is None else str(ms) for ms in (row.p50_ms, row.p95_ms)]
    success = _share(row.successes, row.successes + row.failures)
    return [row.job, row.provider, str(row.calls), success, *latencies, _time(row.cooling_until)]


def _share(part: int, whole: int) -> str:
    return f"{100 * part // whole}%" if whole else "-"


def _time(iso: str | None) -> str:
    return iso.replace("T", " ") if iso else "-"
