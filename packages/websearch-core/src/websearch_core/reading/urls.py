"""URLs: as people type them, as they are safe to show, and whether they hold a secret."""

import re
import socket
import unicodedata
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import quote, unquote

from websearch_core.errors import UsageError
from websearch_core.http import URL, InvalidURL
from websearch_core.text.clean import clean, one_line

Address = IPv4Address | IPv6Address

_LONGEST = 16_000  # Servers refuse longer, and a reply that showed one would be mostly URL.
_WRAPPED = re.compile(r"""[<"'`“‘「]\s*(.*?)\s*[>"'`”’」]|\[[^\]]*\]\((.*)\)""", re.DOTALL)
_SCHEME = re.compile(r"([a-z][a-z\d+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # Not a host with its port.
_PARTS = re.compile(r"(https?):[/\\]*([^/\\?#]*@)?(\[[^\]]*\]|[^/\\?#:]*)(:\d*)?([/\\?][^#]*)?(?:#.*)?", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"([?&;](?:[\w.-]{0,40}(?:token|secret|passw(?:or)?d|signature|credential|(?:api|access)[_-]?key|sessionid)"
    r"|sig|pwd|auth|jwt|(?:key|code)(?==[^&;]{16}))=)[^&;]+",
    re.IGNORECASE,
)
_UNWORDLIKE = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}|[\da-f]{16}|[a-z\d]{32}", re.IGNORECASE)


def typed_url(text: str) -> URL:
    """The URL that someone meant by `text`, without its fragment. Raises UsageError, which never quotes `text`."""
    text = re.sub(r"[\t\n]", "", clean(text)).strip()
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2] or ""
    scheme = _SCHEME.match(text)
    if scheme and scheme[1].lower() not in {"http", "https"}:
        raise UsageError("url must start with http:// or https://. Only the command line reads a saved file.")
    url = web_url(text) if scheme else _with_scheme(text.removeprefix("//"))
    if not url:
        raise UsageError("url is not a web address. Give a page's full address, such as https://example.org/page.")
    return url


def _with_scheme(text: str) -> URL | None:
    if not re.match(r"localhost\b|\[|[^/?#]+[.。:]", text, re.IGNORECASE) or not (url := web_url(f"https://{text}")):
        return None
    # A development server seldom has a certificate.
    is_plain = url.host == "localhost" or literal_address(url.host) or url.port not in {None, 8443}
    return web_url(f"http://{text}") if is_plain else url


def web_url(text: str) -> URL | None:
    """An absolute http or https URL in its one spelling, or None if `text` is not one."""
    if len(text) > _LONGEST or not (parts := _PARTS.fullmatch(text)):
        return None
    scheme, login, host, port, rest = parts.groups("")
    host = unicodedata.normalize("NFKC", unquote(host)).replace("。", ".").lower()
    if address := literal_address(host.strip("[]")):
        host = f"[{address}]" if address.version == 6 else str(address)
    elif not re.fullmatch(r"(?:[^\x00-,./:-@\[-^`{-\x7f]{1,63}(?:\.|$))+", host):
        return None
    path = rest if rest.startswith("/") else "/" + rest.removeprefix("\\")
    with suppress(InvalidURL, ValueError):
        url = URL(f"{scheme.lower()}://{login}{host}{port}{path}")
        if url.host and (url.port is None or 0 < url.port < 65536):
            return url
    return None


def linked_url(base: URL, link: str) -> URL | None:
    """Where a redirect or a link on the page at `base` leads, or None if that is not on the web."""
    with suppress(InvalidURL, ValueError):
        return web_url(link.strip()) or web_url(str(base.join(link.strip())))
    return None


def same_origin(one: URL, other: URL) -> bool:
    return (one.scheme, one.netloc) == (other.scheme, other.netloc)


def literal_address(host: str) -> Address | None:
    """The address that `host` spells, in any form that a resolver takes: 127.1, 0x7f.1, 0177.0.0.1, 2130706433."""
    host = host.removesuffix(".")
    with suppress(ValueError, OSError):
        if ":" in host:
            return ip_address(host.partition("%")[0])
        if re.fullmatch(r"[\da-fx.]+", host):
            return ip_address(socket.inet_aton(host))
    return None


def without_secrets(url: URL) -> str:
    """`url` as a reply or the cache may hold it: no login, no value of a secret parameter, no markup."""
    bare = str(url.copy_with(userinfo=b""))
    return quote(_SECRET_PARAMETER.sub(r"\1REDACTED", bare), safe="%/:?#[]@!$&'()*+,;=")


def shown(url: URL) -> str:
    """`url` for a note or an error, where a page's own words must not pass for ours."""
    return one_line(without_secrets(url), 200)


def has_credentials(url: URL) -> bool:
    return bool(url.userinfo or _SECRET_PARAMETER.search(url.raw_path.decode()))


def has_token(url: URL) -> bool:
    """True if a part of `url` looks random, as in a link that lets in whoever knows it."""
    text = unquote(str(url))
    return bool(_UNWORDLIKE.search(text)) or any(map(_is_jumbled, re.findall(r"[\w-]{10,}", text, re.ASCII)))


def _is_jumbled(run: str) -> bool:
    """Names such as `XMLHttpRequest` and `release-3-12` are made of words or have separators; tokens have neither."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run)
    joints = len(pieces) - len(re.findall(r"[^\W_]+", run))
    return joints >= 4 and joints > len(run) / 4
