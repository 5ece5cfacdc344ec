"""Replies in the shape that a replaced server's callers expect, with more only when there is more to say."""

import json
from collections.abc import Mapping


def with_extras(shape: Mapping[str, object], **extras: object) -> dict[str, object]:
    """`shape`, and those of `extras` that have content."""
    return {**shape, **{name: value for name, value in extras.items() if value}}


def json_reply(shape: Mapping[str, object], **extras: object) -> str:
    return json.dumps(with_extras(shape, **extras), ensure_ascii=False, separators=(",", ":"))
