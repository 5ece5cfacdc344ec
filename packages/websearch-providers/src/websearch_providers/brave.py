"""The Brave Search API, for a key."""

import html
import re
from dataclasses import replace

from websearch_core import Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.http import Reply
from websearch_core.search.domains import with_site_operators
from websearch_providers.common.dates import displayed_date
from websearch_providers.common.queries import chinese_variant, fitted, given
from websearch_providers.common.replies import Json, at, parsed, results, text_at

_MOST_RESULTS = 20
# Anything off these lists is refused.
_COUNTRIES = """
AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES SE CH TW TR GB US
"""
_LANGUAGES = """
ar eu bn bg ca zh-hans zh-hant hr cs da nl en en-gb et fi fr gl de gu he hi hu is it jp kn ko lv lt ms ml mr nb pl
pt-br pt-pt pa ro ru sr sk sl es sv ta te th tr uk vi
"""
_FAULTS = {
    "SUBSCRIPTION_TOKEN_INVALID": Fault.BAD_KEY,
    "OPTION_NOT_IN_PLAN": Fault.BAD_KEY,  # Each plan has its own key.
    "QUOTA_LIMITED": Fault.NO_CREDIT,
    "USAGE_LIMIT_EXCEEDED": Fault.NO_CREDIT,
    "CREDIT_EXHAUSTED": Fault.NO_CREDIT,
}


class Brave(Provider):
    storable = False  # Its terms allow storing results only on special plans.

    def adapt(self, request: SearchRequest) -> SearchRequest:
        request = request if _language(request) else replace(request, lang=None)
        return fitted(request, max_chars=400, max_words=50, written=_query)

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        news = request.topic == "news"
        fields = {
            "q": _query(request),
            "count": min(request.count, _MOST_RESULTS),
            "freshness": request.time_range and f"p{request.time_range[0]}",
            "country": request.country and (request.country if request.country in _COUNTRIES.split() else "ALL"),
            "search_lang": _language(request),
            "text_decorations": False,
            "result_filter": None if news else "web",
        }
        reply = await self.http.get(
            f"https://api.search.brave.com/res/v1/{'news' if news else 'web'}/search",
            headers={"X-Subscription-Token": self.key, "Accept": "application/json"},
            params=given(fields),
        )
        self.per_second = _rate_header(reply, "limit")[0] or self.per_second  # 50, or 1 on the old free plan.
        if reply.status != 200:
            raise _failure(reply)
        body = reply.json()
        if at(body, "type") == "search" and "web" not in body:
            return []
        return results(at(body, "results") if news else at(body, "web", "results"), _row)


def _query(request: SearchRequest) -> str:
    excluded = "".join(f" NOT site:{domain}" for domain in request.exclude_domains)
    return with_site_operators(replace(request, exclude_domains=())) + excluded


def _language(request: SearchRequest) -> str | None:
    spelling = {"ja": "jp", "no": "nb", "pt": "pt-pt" if request.country == "PT" else "pt-br"}
    code = chinese_variant(request, "zh-hans", "zh-hant") or spelling.get(request.lang or "", request.lang)
    return code if code in _LANGUAGES.split() else None


def _rate_header(reply: Reply, name: str) -> tuple[int | None, int | None]:
    """The header's figures for the second and for the month."""
    found = re.fullmatch(r"(\d{1,12}), *(\d{1,12})", reply.headers.get(f"x-ratelimit-{name}", ""))
    return (int(found[1]), int(found[2])) if found else (None, None)


def _failure(reply: Reply) -> ProviderError:
    # A monthly limit of 0 means none, and then 0 remain as well.
    month_is_spent = (
        reply.status == 429 and _rate_header(reply, "limit")[1] and _rate_header(reply, "remaining")[1] == 0
    )
    code = text_at(parsed(reply.body), "error", "code")
    return reply.error(Fault.NO_CREDIT if month_is_spent else _FAULTS.get(code))


def _row(item: Json) -> SearchResult:
    title, snippet = (html.unescape(text_at(item, name)) for name in ("title", "description"))
    date = displayed_date(item.get("page_age")) or displayed_date(item.get("age"))
    return SearchResult(title, text_at(item, "url"), snippet, date)
