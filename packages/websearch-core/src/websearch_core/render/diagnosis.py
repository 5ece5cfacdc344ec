"""The text of `doctor`."""

from websearch_core.diagnosis import Diagnosis
from websearch_core.render.table import columns

_HEADINGS = {"search": "Search", "read": "Remote readers", "answer": "Answers"}


def render_diagnosis(found: Diagnosis) -> str:
    store = f"not usable, so results are kept in memory only: {found.store_problem}" if found.store_problem else "ok"
    lines = columns(
        [
            ("websearch", found.version),
            ("python", found.python),
            ("settings file", found.env_file + " (not there; it is optional)" * (not found.env_file_exists)),
            ("cache db", f"{found.cache_db} ({store})"),
        ]
    )
    settings = [(setting.name, setting.value, f"from {setting.source}") for setting in found.settings]
    lines += ["", "Settings", *(columns(settings, "  ") or ["  all at their defaults"])]
    for job, heading in _HEADINGS.items():
        if rows := [(check.provider, check.status, check.detail) for check in found.providers if check.job == job]:
            lines += ["", heading, *columns(rows, "  ")]
    return "\n".join(lines)
