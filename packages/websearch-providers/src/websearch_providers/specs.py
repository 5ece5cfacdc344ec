"""What is known of each provider before its code loads. Every command imports this, so it stays light."""

from websearch_core.provider import Can, Spec, Tier
from websearch_core.settings import Setting, Settings, address, api_key, names, proxy, whole_number
from websearch_core.text.clean import comma_list


def _instances(text: str) -> tuple[str, ...]:
    # People paste the address of the search page as often as the instance's own.
    urls = map(address("http", "https"), comma_list(text))
    return tuple(url.partition("?")[0].rstrip("/").removesuffix("/search") for url in urls)


def _engines(text: str) -> tuple[str, ...]:
    return () if {"auto", "all"} & set(names(text)) else names(text)


def _engine_proxy(text: str) -> str:
    return "socks5h://127.0.0.1:9150" if text == "tb" else proxy(text)  # ddgs's name for the Tor Browser.


SEARXNG_URL = Setting[tuple[str, ...]]("SEARXNG_URL", (), _instances, secret=True)
FREE_BACKENDS = Setting[tuple[str, ...]]("FREE_BACKENDS", (), _engines)
FREE_SEARCH_RETRIES = Setting("FREE_SEARCH_RETRIES", 2, whole_number(0))
DDGS_PROXY = Setting[str | None]("DDGS_PROXY", None, _engine_proxy, secret=True)


def _engines_are_set_up(settings: Settings) -> bool:
    return bool(settings[FREE_BACKENDS] or settings[DDGS_PROXY])


_BOTH = Can.SEARCH | Can.READ

SERPER = Spec("serper", "websearch_providers.serper:Serper", Can.SEARCH, api_key("SERPER_API_KEY"), rank=10)
KEENABLE = Spec(
    "keenable", "websearch_providers.keenable:Keenable", _BOTH, api_key("KEENABLE_API_KEY"), Tier.KEYLESS, rank=20
)
JINA = Spec("jina", "websearch_providers.jina:Jina", Can.READ, api_key("JINA_API_KEY"), Tier.KEYLESS, rank=30)
TAVILY = Spec("tavily", "websearch_providers.tavily:Tavily", _BOTH, api_key("TAVILY_API_KEY"), Tier.KEYLESS, rank=40)
EXA = Spec("exa", "websearch_providers.exa:Exa", _BOTH, api_key("EXA_API_KEY"), Tier.KEYLESS, rank=50)
BRAVE = Spec("brave", "websearch_providers.brave:Brave", Can.SEARCH, api_key("BRAVE_API_KEY"), rank=60)
SEARXNG = Spec("searxng", "websearch_providers.searxng:Searxng", Can.SEARCH, SEARXNG_URL, rank=70)
DDGS = Spec(
    "ddgs",
    "websearch_providers.ddgs.engine:Engine",
    keyless=Tier.SCRAPED,
    settings=(FREE_BACKENDS, FREE_SEARCH_RETRIES, DDGS_PROXY),
    preferred=_engines_are_set_up,
    rank=80,
)
