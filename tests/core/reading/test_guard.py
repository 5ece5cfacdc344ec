"""The address policy alone: nothing here connects."""

from ipaddress import ip_address

import pytest

from websearch_core.errors import PrivateAddressError, SettingsError
from websearch_core.reading.guard import Guard, Reach
from websearch_core.reading.urls import literal_address, typed_url


def judge(host, *resolves_to, allowed=()):
    host = typed_url(f"http://{host}/").raw_host.decode()
    literal = literal_address(host)
    return Guard(allowed).judge(host, [literal] if literal else [ip_address(each) for each in resolves_to])


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "127.0.0.1.", "2130706433", "0x7f000001", "0177.0.0.1", "0x7F.0.0.1", "0", "0.0.0.0"),
        *("１２７。０。０。１", "%31%32%37.0.0.1", "example.org@127.0.0.1"),
        *("10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.169.254", "100.100.100.200", "168.63.129.16"),
        *("192.0.0.192", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
        *("[::1]", "[::]", "[fe80::1%25eth0]", "[fd00:ec2::254]", "[fec0::1]", "[ff02::1]", "[2001::1]"),
        *("[::ffff:127.0.0.1]", "[::ffff:7f00:1]", "[::127.0.0.1]", "[64:ff9b::10.0.0.1]", "[2002:a00:1::]"),
        *("localhost", "LOCALHOST.", "app.localhost", "printer.local", "metadata.google.internal", "wiki"),
    ],
)
def test_a_private_host_is_refused_in_every_spelling(host):
    with pytest.raises(PrivateAddressError, match="WEB_SEARCH_ALLOW_HOSTS"):
        judge(host)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:4700::1111", "64:ff9b::93.184.216.34"])
def test_a_public_address_is_let_through(address):
    assert judge("example.org", address) is Reach.PUBLIC
    assert judge(f"[{address}]" if ":" in address else address) is Reach.PUBLIC


def test_one_private_address_among_public_ones_refuses_the_name():
    with pytest.raises(PrivateAddressError, match=r"example\.org leads to a private address"):
        judge("example.org", "93.184.216.34", "10.0.0.1")


def test_a_name_with_a_fake_ip_or_no_address_works_but_is_not_known_to_be_public():
    assert judge("example.org", "198.18.0.7") is Reach.UNKNOWN
    assert judge("example.org", "198.19.0.7", "fdfe:dcba:9876::7") is Reach.UNKNOWN
    assert judge("example.org") is Reach.UNKNOWN


def test_a_local_name_stays_private_whatever_it_resolves_to():
    for address in ("198.18.0.7", "93.184.216.34"):
        with pytest.raises(PrivateAddressError):
            judge("wiki", address)


@pytest.mark.parametrize("entry", ["docs.corp.example", "*.corp.example", ".corp.example", "10.1.2.3", "10.0.0.0/8"])
def test_the_allow_list_opens_what_it_names_and_no_more(entry):
    assert judge("docs.corp.example.", "10.1.2.3", allowed=[entry]) is Reach.PRIVATE
    with pytest.raises(PrivateAddressError):
        judge("docs.notcorp.example", "192.168.0.1", allowed=[entry])


def test_an_allowed_name_that_only_a_proxy_can_resolve_counts_as_private():
    assert judge("docs.corp.example", allowed=["*.corp.example"]) is Reach.PRIVATE


@pytest.mark.parametrize("entry", ["localhost:3000", "http://wiki", "10.0.0.0/33", "*"])
def test_a_malformed_allow_list_is_named(entry):
    with pytest.raises(SettingsError, match="WEB_SEARCH_ALLOW_HOSTS must be"):
        Guard([entry])
