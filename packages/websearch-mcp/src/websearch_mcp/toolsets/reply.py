"""The JSON text of a reply."""

import json
from collections.abc import Mapping


def json_reply(shape: Mapping[str, object], **extras: object) -> str:
    """`shape` is what the replaced server's callers expect. Each of `extras` is added only if it has content."""
    said = {name: value for name, value in extras.items() if value}
    return json.dumps({**shape, **said}, ensure_ascii=False, separators=(",", ":"))
