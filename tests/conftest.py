import contextlib
import ipaddress
import logging
import os
import re
import socket
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.server import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

USER_SETTING = re.compile(
    r"(WEB_SEARCH|DEEPSEEK|FREE|DDGS|PRIMP|SEARXNG|FETCH_CACHE|MAX_RESULTS|GITHUB|GH)_.*|.*_(API_KEY|PROXY)|SSL_CERT_.*",
    re.IGNORECASE,
)
DEAD_PROXY = "http://127.0.0.1:9"


def is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in {"localhost", b"localhost"}


def refuse_the_internet(event, args):
    if event == "socket.connect" and args[0].family in {socket.AF_INET, socket.AF_INET6}:
        if not is_loopback(args[1][0]):
            raise ConnectionRefusedError(f"tests stay on loopback: {args[1][0]}")
    elif event == "socket.getaddrinfo" and args[0]:
        host = args[0].decode() if isinstance(args[0], bytes) else args[0]
        if not is_loopback(host) and not re.fullmatch(r"[\d.]+|.*:.*", host):
            raise socket.gaierror(socket.EAI_NONAME, f"tests resolve no names: {host}")


sys.addaudithook(refuse_the_internet)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A user with no settings and an empty cache.

    The audit hook does not see subprocesses or ddgs's native client. They inherit a proxy that leads nowhere.
    """
    folder = tmp_path_factory.mktemp("home")
    for name in filter(USER_SETTING.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    places = {
        "XDG_CONFIG_HOME": "config",
        "XDG_CACHE_HOME": "cache",
        "APPDATA": "roaming",
        "HOME": "",
        "USERPROFILE": "",
    }
    for name, place in {**places, "WIN_PD_OVERRIDE_LOCAL_APPDATA": "local"}.items():
        monkeypatch.setenv(name, str(folder / place))
    monkeypatch.setenv("ALL_PROXY", DEAD_PROXY)
    monkeypatch.setattr(logging.getLogger("websearch"), "handlers", [])
    return folder


@pytest.fixture
def no_proxy(monkeypatch):
    """For tests, in this process only, of what happens without a proxy."""
    monkeypatch.delenv("ALL_PROXY")


@pytest.fixture
def serve():
    """`serve(handler)` starts a loopback server that stops with the test."""
    with contextlib.ExitStack() as servers:
        yield lambda handler: servers.enter_context(Server(handler))
