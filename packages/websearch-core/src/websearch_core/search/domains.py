"""Domain filters: as people type them, as search operators, and as a test of a URL."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from urllib.parse import urlsplit

from websearch_core.provider import SearchRequest

LONGEST_HOST = 253  # By the rules of DNS. Encoding takes quadratic time, so this is checked first.
_SITE_OPERATOR = re.compile(r"(?:(?<!\S)OR )?(?<!\S)(-?)site:([\w-]+(?:\.[\w-]+)+)/?(?!\S)(?: OR(?!\S))?")


@lru_cache(maxsize=1024)
def host_of(url: str) -> str:
    """The host of a URL or a bare domain, in ASCII and without `www.`. Empty if there is none."""
    with suppress(ValueError):
        host = urlsplit(url if "://" in url else f"//{url}").hostname or ""
        host = host.lstrip("*").strip(".").removeprefix("www.")
        if len(host) <= LONGEST_HOST and re.fullmatch(r"[\w.:-]+", host := host.encode("idna").decode()):
            return host
    return ""


def is_within(host: str, domains: Iterable[str]) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def passes_filters(url: str, request: SearchRequest) -> bool:
    host = host_of(url)
    included = not request.include_domains or is_within(host, request.include_domains)
    return included and not is_within(host, request.exclude_domains)


def without_site_operators(request: SearchRequest) -> SearchRequest:
    """`request` with plain `site:` operators turned into filters, since not every provider knows the operator."""
    found = [(minus, host_of(domain)) for minus, domain in _SITE_OPERATOR.findall(request.query)]
    rest = " ".join(_SITE_OPERATOR.sub(" ", request.query).split())
    included = tuple(host for minus, host in found if not minus)
    if not (found and rest and all(host for _, host in found)) or (included and request.include_domains):
        return request
    excluded = request.exclude_domains + tuple(host for minus, host in found if minus)
    return replace(request, query=rest, include_domains=request.include_domains or included, exclude_domains=excluded)


def with_site_operators(request: SearchRequest) -> str:
    """The query with its domain filters as operators, for providers that have no field for them."""
    included = " OR ".join(f"site:{domain}" for domain in request.include_domains)
    return " ".join(filter(None, (request.query, included, *(f"-site:{d}" for d in request.exclude_domains))))
