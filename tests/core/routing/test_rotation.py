from collections import Counter

import pytest

from tests.support.scripts import Service, hits, keyed
from websearch_core import Fault, ProviderError, SearchError, SettingsError, Spec, Tier

pytestmark = pytest.mark.anyio


async def answerers(web, count, **options):
    return [(await web.search(f"query {n}", **options)).provider for n in range(count)]


async def test_providers_take_turns_by_weight(client_of):
    web = client_of(Service("a"), Service("b"), providers="a:3,b")
    assert await answerers(web, 8) == ["a", "a", "b", "a"] * 2


async def test_rotation_goes_on_across_clients(client_of):
    services = Service("a"), Service("b"), Service("c")
    assert [(await client_of(*services).search(f"q{n}")).provider for n in range(4)] == ["a", "b", "c", "a"]


async def test_a_lower_tier_is_neither_asked_nor_loaded_while_a_higher_one_answers(client_of):
    unloadable = Spec("scraper", "no_such_module:Scraper", keyless=Tier.SCRAPED)
    web = client_of(unloadable, Service("free", tier=Tier.KEYLESS), Service("own"))
    assert await answerers(web, 3) == ["own"] * 3


async def test_priority_follows_the_list_whatever_the_tiers(client_of):
    web = client_of(Service("own"), Service("scraper", tier=Tier.SCRAPED), providers="scraper,own", strategy="priority")
    assert await answerers(web, 3) == ["scraper"] * 3


async def test_only_the_chosen_provider_is_contacted(client_of):
    other = Service("other")
    with pytest.raises(SearchError):
        await client_of(Service("down", reply=ProviderError(Fault.OUTAGE)), other, providers="down").search("tides")
    assert other.calls == 0


async def test_a_misspelt_provider_is_named_with_the_valid_ones(client_of):
    with pytest.raises(SettingsError, match=r"WEB_SEARCH_PROVIDERS names 'serpr'.*serper, exa"):
        client_of(Service("serper"), Service("exa"), providers="serpr")


async def test_a_billed_provider_waits_to_be_named(client_of):
    services = Service("billed").but(only_when_named=True), Service("free", tier=Tier.KEYLESS)
    assert await answerers(client_of(*services), 2) == ["free"] * 2
    assert await answerers(client_of(*services, providers="billed,free"), 1) == ["billed"]


async def test_a_keyless_route_of_the_users_own_turns_vendors_tiers_off(client_of):
    services = Service("vendor", tier=Tier.KEYLESS), Service("engine", tier=Tier.SCRAPED).but(preferred=lambda _: True)
    assert await answerers(client_of(*services), 1) == ["engine"]
    assert await answerers(client_of(*services, providers="vendor,engine"), 1) == ["vendor"]


async def test_keys_rotate_and_share_their_providers_weight(client_of):
    used = []
    web = client_of(
        keyed("acme", lambda key: used.append(key) or hits()), Service("b"), settings={"ACME_API_KEY": "k1,k2"}
    )
    assert Counter(await answerers(web, 8)) == {"acme": 4, "b": 4}
    assert Counter(used) == {"k1": 2, "k2": 2}


async def test_a_much_slower_provider_keeps_only_a_small_share(client_of):
    web = client_of(Service("quick", 0.1), Service("slow", 1.2))
    assert 2 <= Counter(await answerers(web, 60))["slow"] <= 8


async def test_a_provider_that_can_apply_the_filter_is_preferred_even_in_a_lower_tier(client_of):
    web = client_of(Service("own", filters=frozenset()), Service("free", tier=Tier.KEYLESS))
    assert await answerers(web, 2, time_range="week") == ["free"] * 2


async def test_the_language_decides_only_within_a_tier(client_of):
    deaf, free = Service("deaf", filters=frozenset()), Service("free", tier=Tier.KEYLESS)
    assert await answerers(client_of(deaf, Service("fluent")), 3, lang="vi") == ["fluent"] * 3
    assert await answerers(client_of(deaf, free), 1, lang="vi") == ["deaf"]
