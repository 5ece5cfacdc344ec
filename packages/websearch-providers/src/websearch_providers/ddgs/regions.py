"""Regions, which ddgs writes as `country-language` and each engine reads in its own way."""

from websearch_core import SearchRequest

# The regions that DuckDuckGo knows. A language's or a country's usual one comes first.
_KNOWN = """
us-en gb-en au-en ca-en ie-en nz-en sg-en za-en in-en ph-en cn-zh tw-zh hk-zh vn-vi jp-ja kr-ko th-th id-id my-ms
fr-fr be-fr ca-fr de-de at-de ch-de ch-fr es-es ar-es cl-es co-es mx-es pe-es br-pt pt-pt it-it nl-nl be-nl ru-ru
ua-uk pl-pl cz-cs sk-sk hu-hu ro-ro bg-bg hr-hr gr-el tr-tr il-he sa-ar se-sv dk-da no-no fi-fi
"""
_REGIONS = _KNOWN.split()
_DUCKDUCKGO_SPELLING = {
    "gb-en": "uk-en",
    "tw-zh": "tw-tzh",
    "hk-zh": "hk-tzh",
    "jp-ja": "jp-jp",
    "kr-ko": "kr-kr",
    "sa-ar": "xa-ar",
}
NO_REGION = "wt-wt"


def standard_region(request: SearchRequest) -> str:
    """ISO codes in both halves. Wikipedia's host is named after the second."""
    country = (request.country or "us").lower()
    if request.lang:
        return f"{country}-{request.lang}"
    return next((region for region in _REGIONS if region.startswith(country)), "us-en")


def duckduckgo_region(request: SearchRequest) -> str:
    """The nearest region that has the request's language, or NO_REGION."""
    wanted = standard_region(request).replace("mo-zh", "hk-zh")
    in_language = [region for region in _REGIONS if region.endswith(f"-{request.lang}")] or [NO_REGION]
    region = wanted if wanted in in_language else in_language[0]
    return _DUCKDUCKGO_SPELLING.get(region, region)
