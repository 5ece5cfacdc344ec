"""Which hosts may be fetched. A page must not be able to steer an agent into the user's own network."""

import asyncio
import re
import socket
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from ipaddress import IPv4Address, IPv4Network, IPv6Network, ip_address, ip_network

from websearch_core.concurrency import in_thread
from websearch_core.errors import PrivateAddressError, SettingsError
from websearch_core.http import URL
from websearch_core.reading.urls import Address, literal_address, web_url
from websearch_core.settings import ALLOW_HOSTS

PROXIED_LOOKUP_S = 0.5  # The proxy resolves for itself, and where one is needed the local resolver is often dead.

# Clash, sing-box and their like answer every name with one of these, and resolve it when the connection comes.
_FAKE_IPS = (ip_network("198.18.0.0/15"), ip_network("fdfe:dcba:9876::/64"), ip_network("2001:2::/48"))
_HOLDS_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))
_IPV6_INTERNET = ip_network("2000::/3")
# Public by the standard library's tables, at least in some versions. The last is Azure's host agent.
_ALSO_PRIVATE = (ip_network("192.0.0.0/24"), ip_network("224.0.0.0/4"), ip_network("168.63.129.16/32"))
_LOCAL_NAME = re.compile(r"[^.]+|.*\.(localhost|local|localdomain|internal|intranet|lan|corp|home|home\.arpa)")


class Reach(IntEnum):
    """Who else can reach a host."""

    PUBLIC = 1
    UNKNOWN = 2  # It did not resolve here to a real address, so it may be on an intranet.
    PRIVATE = 3


@dataclass(frozen=True)
class Clearance:
    """A host that may be fetched, and the only addresses that a direct connection may go to."""

    reach: Reach
    addresses: Sequence[Address]


class Guard:
    def __init__(self, allowed: Iterable[str]) -> None:
        rules = [_rule(entry) for entry in allowed]
        self._names = [rule for rule in rules if isinstance(rule, str)]
        self._networks = [rule for rule in rules if not isinstance(rule, str)]

    async def clear(self, url: URL, *, proxied: bool) -> Clearance:
        """Resolve the host of `url` and judge it. Raises PrivateAddressError."""
        host = url.raw_host.decode()
        addresses = [literal] if (literal := literal_address(host)) else []
        if not addresses:
            with suppress(OSError, UnicodeError):  # TimeoutError is one.
                async with asyncio.timeout(PROXIED_LOOKUP_S if proxied else None):
                    addresses = await in_thread(resolve, host)
        return Clearance(self.judge(host, addresses), addresses)

    def judge(self, host: str, addresses: Sequence[Address]) -> Reach:
        """The reach of a host that resolves to `addresses`. Raises PrivateAddressError."""
        host = host.removesuffix(".")
        is_name = not literal_address(host)
        is_local_name = is_name and _LOCAL_NAME.fullmatch(host)
        real = [address for address in map(_unwrapped, addresses) if not (is_name and _within(address, _FAKE_IPS))]
        private = [address for address in real if is_local_name or not _is_public(address)]
        if real and not private:
            return Reach.PUBLIC
        if any(host.endswith(name[1:]) if name[0] == "*" else host == name for name in self._names):
            return Reach.PRIVATE
        if not real and not is_local_name:
            return Reach.UNKNOWN
        if private and all(_within(address, self._networks) for address in private):
            return Reach.PRIVATE
        what = "is a private name" if is_local_name else f"{'leads to' if is_name else 'is'} a private address"
        raise PrivateAddressError(
            f"{host} {what}, so it was not fetched. If it should be, the user can add it to {ALLOW_HOSTS.name}."
        )


def resolve(host: str) -> list[Address]:
    """The addresses of `host`. IPv4 comes first, because a broken IPv6 route often hangs instead of failing."""
    found = (ip_address(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    return sorted(dict.fromkeys(found), key=lambda address: address.version)


def _is_public(address: Address) -> bool:
    routed = address.version == 4 or address in _IPV6_INTERNET
    return routed and address.is_global and not _within(address, _ALSO_PRIVATE)


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that a mapped, NAT64 or 6to4 address stands for."""
    if isinstance(address, IPv4Address):
        return address
    return IPv4Address(address.packed[-4:]) if _within(address, _HOLDS_IPV4) else address.sixtofour or address


def _within(address: Address, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    return any(address in network for network in networks)


def _rule(entry: str) -> str | IPv4Network | IPv6Network:
    """One entry of the allow list: a network, a name, or `*.suffix`."""
    with suppress(ValueError):
        return ip_network(entry.strip("[]"), strict=False)
    name = re.sub(r"^\*?\.", "", entry)
    if not re.search("[:/@]", name) and (url := web_url(f"http://{name}")):
        return ("" if name == entry else "*.") + url.raw_host.decode().removesuffix(".")
    raise SettingsError(
        f"{ALLOW_HOSTS.name} must be a comma list of names, *.suffix patterns, addresses and CIDR ranges, "
        "with no scheme, port or path: for example localhost,*.corp.example,10.0.0.0/8."
    )
