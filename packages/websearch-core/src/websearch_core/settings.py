"""Settings: each is declared once, and read from arguments, then the environment, then the user's `.env` file."""

import math
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar
from urllib.parse import urlsplit

import platformdirs

from websearch_core.errors import SettingsError
from websearch_core.text.clean import clean, comma_list, one_line

T_co = TypeVar("T_co", covariant=True)
APP = "websearch"
# Between double quotes the parser takes the \n and \t of C:\new\temp for escapes, which no setting has a use for.
_ESCAPES = str.maketrans({code: f"\\{letter}" for code, letter in zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True)})


@dataclass(frozen=True, eq=False)
class Setting(Generic[T_co]):
    """One variable. `parse` raises ValueError with words that complete "NAME must be ..."."""

    name: str
    default: T_co
    parse: Callable[[str], T_co]
    secret: bool = False


class Settings:
    """The values in force. `settings[SETTING]` raises SettingsError for a bad one."""

    def __init__(self, given: Mapping[str, object] | None = None, env_file: str | Path | None = None) -> None:
        # Never the working directory's file: agents run in strangers' repositories, where a base URL would steal a key.
        self.env_file = _file(str(env_file)) if env_file else default_env_file()
        self.env_file_exists = os.path.isfile(self.env_file)  # noqa: PTH113  # Path's raises in another user's home.
        in_file = _read_env_file(self.env_file) if env_file or self.env_file_exists else {}
        self._layers: dict[str, Mapping[str, object]] = {
            "argument": dict(given or {}),
            "environment": dict(os.environ),
            str(self.env_file): in_file,
        }

    def __getitem__(self, setting: Setting[T_co]) -> T_co:
        if (source := self.source(setting)) is None:
            return setting.default
        text = _as_text(self._layers[source][setting.name])
        try:
            return setting.parse(text)
        except ValueError as error:
            shown = "" if setting.secret else f", not {one_line(text, 60)!r}"
            raise SettingsError(f"{setting.name} ({source}) must be {error}{shown}.") from None

    def shown(self, setting: Setting[object]) -> str:
        """The value as the user wrote it, unless it is a secret."""
        source = self.source(setting)
        return "" if source is None else "(set)" if setting.secret else _as_text(self._layers[source][setting.name])

    def source(self, setting: Setting[object]) -> str | None:
        """Where the value comes from, or None when it is unset. A blank value counts as unset."""
        return next((name for name, layer in self._layers.items() if _as_text(layer.get(setting.name))), None)


def default_env_file() -> Path:
    return platformdirs.user_config_path(APP, appauthor=False) / ".env"


def default_cache_db() -> Path:
    return platformdirs.user_cache_path(APP, appauthor=False) / "cache.db"


def _read_env_file(path: Path) -> Mapping[str, object]:
    from io import StringIO

    from dotenv.parser import parse_stream
    from w3lib.encoding import html_to_unicode

    try:
        _, text = html_to_unicode(None, path.read_bytes())  # PowerShell and Notepad save UTF-16 or a BOM.
    except OSError as error:
        raise SettingsError(f"The settings file {path} cannot be read: {error.strerror}.") from None
    values = {}
    for name, value, (line, number), malformed in parse_stream(StringIO(clean(text))):
        if name and value is not None and re.fullmatch(r"[\w.-]+", name):
            values[name.upper()] = value.translate(_ESCAPES) if "\\" in line else value
        elif name or malformed:
            number += line.removesuffix(line.lstrip()).count("\n")  # The parser's line starts at the blanks before it.
            raise SettingsError(f"Line {number} of {path} is not of the form NAME=value.")
    return values


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else _unquoted(clean(str(value)))


def _unquoted(text: str) -> str:
    return text.strip().strip("\"'").strip()  # cmd.exe and Docker keep the quotes of NAME="value".


def whole_number(low: int, high: float = math.inf) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.isdecimal() and low <= float(text) <= high:
            return int(min(float(text), 2**53))  # A row of nines means no limit, and must still fit in SQLite.
        raise ValueError(f"a whole number from {low}" + (" up" if high == math.inf else f" to {high}"))

    return parse


def seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return min(float(text), 1e6)  # Timers overflow, first on Windows.
    raise ValueError("a number of seconds above 0")


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() in choices:
            return text.lower()
        raise ValueError(f"one of {', '.join(choices)}")

    return parse


def switch(text: str) -> bool:
    return one_of("1", "true", "yes", "on", "0", "false", "no", "off")(text) in {"1", "true", "yes", "on"}


def names(text: str) -> tuple[str, ...]:
    return tuple(comma_list(text.lower()))


def address(*schemes: str) -> Callable[[str], str]:
    """A parser of URLs with one of `schemes`. It drops a trailing slash."""

    def parse(text: str) -> str:
        try:
            parts = urlsplit(text)
            if parts.scheme in schemes and parts.hostname and parts.port != 0 and not re.search(r"\s", text):
                return text.rstrip("/")
        except ValueError:
            pass  # The library's message quotes the URL, which may hold a password.
        raise ValueError(f"a URL that starts with {' or '.join(f'{scheme}://' for scheme in schemes)}")

    return parse


def proxy(text: str) -> str:
    # Desktop proxy tools export a bare host:port, or socks:// for SOCKS5.
    text = re.sub(r"^socks://", "socks5://", text if "://" in text else f"http://{text}")
    return address("http", "https", "socks5", "socks5h")(text)


def api_key(name: str) -> Setting[tuple[str, ...]]:
    """The setting for a service's key, or several with commas."""

    def parse(text: str) -> tuple[str, ...]:
        keys = [_unquoted(key) for key in comma_list(text)]
        if all(re.fullmatch(r"[!-~]+", key) for key in keys):
            return tuple(keys)
        raise ValueError("one key, or several with commas; this one holds a space or a character outside ASCII")

    return Setting(name, (), parse, secret=True)


def _weighted_names(text: str) -> dict[str, float]:
    found = [re.fullmatch(r"([^:]+?)(?:\s*:\s*(\d{0,6}\.?\d{1,6}))?", item) for item in names(text)]
    weights = {match[1]: float(match[2] or 1) for match in found if match}
    if found and all(found) and all(weights.values()):
        return weights
    raise ValueError("a comma list of names, each with an optional :weight above 0")


def _file(text: str) -> Path:
    return Path(os.path.expanduser(os.path.expandvars(text)))  # noqa: PTH111  # Path.expanduser raises for an unknown user.


PROVIDERS = Setting[Mapping[str, float]]("WEB_SEARCH_PROVIDERS", {}, _weighted_names)
STRATEGY = Setting("WEB_SEARCH_STRATEGY", "balanced", one_of("balanced", "priority", "fuse"))
READERS = Setting[tuple[str, ...]]("WEB_SEARCH_READERS", (), names)
ALLOW_HOSTS = Setting[tuple[str, ...]]("WEB_SEARCH_ALLOW_HOSTS", (), names)
TIMEOUT_S = Setting("WEB_SEARCH_TIMEOUT_S", 20.0, seconds)
SEARCH_TTL = Setting("WEB_SEARCH_CACHE_TTL", 3600, whole_number(0))
FETCH_TTL = Setting("FETCH_CACHE_TTL", 3600, whole_number(0))
PER_DOMAIN = Setting("MAX_RESULTS_PER_DOMAIN", 2, whole_number(0))
CACHE_DB = Setting[Path | None]("WEB_SEARCH_CACHE_DB", None, _file)
MAX_ENTRIES = Setting("WEB_SEARCH_CACHE_MAX_ENTRIES", 500, whole_number(0))
MAX_STATS_ROWS = Setting("WEB_SEARCH_STATS_MAX_ROWS", 1000, whole_number(0))
PROXIES = {
    scheme: Setting[str | None](f"{scheme.upper()}_PROXY", None, proxy, secret=True)
    for scheme in ("https", "http", "all")
}
NO_PROXY = Setting("NO_PROXY", "", str)
CA_FILE = Setting[Path | None]("SSL_CERT_FILE", None, _file)

CORE_SETTINGS: tuple[Setting[object], ...] = (
    *(PROVIDERS, STRATEGY, READERS, ALLOW_HOSTS, TIMEOUT_S, SEARCH_TTL, FETCH_TTL, PER_DOMAIN),
    *(CACHE_DB, MAX_ENTRIES, MAX_STATS_ROWS, *PROXIES.values(), NO_PROXY, CA_FILE),
)
