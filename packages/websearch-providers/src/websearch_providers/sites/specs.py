"""The site readers' specs. This module loads at every start, so it imports none of their code."""

from websearch_core.provider import Can, Spec

GITHUB = Spec("github", "websearch_providers.sites.github:GitHub", Can.READ_SITE, hosts=("github.com",))
STACKEXCHANGE = Spec(
    "stackexchange",
    "websearch_providers.sites.stackexchange:StackExchange",
    Can.READ_SITE,
    hosts=(
        "stackoverflow.com",
        "stackexchange.com",
        "serverfault.com",
        "superuser.com",
        "askubuntu.com",
        "mathoverflow.net",
        "stackapps.com",
    ),
)
ARXIV = Spec("arxiv", "websearch_providers.sites.arxiv:Arxiv", Can.READ_SITE, hosts=("arxiv.org",))
