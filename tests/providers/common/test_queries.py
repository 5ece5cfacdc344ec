from hypothesis import given
from hypothesis import strategies as st

from websearch_core import SearchRequest
from websearch_core.search.domains import with_site_operators
from websearch_providers.common.queries import fitted, without_commands

queries = st.lists(st.text("ab潮!:<3", min_size=1, max_size=9), min_size=1, max_size=20).map(" ".join)
domains = st.lists(st.sampled_from(["a.example", "long.name.example"]), max_size=4).map(tuple)


@given(queries, domains, domains)
def test_a_fitted_request_is_within_the_limits_and_loses_words_last(query, included, excluded):
    request = fitted(SearchRequest(query, include_domains=included, exclude_domains=excluded), 60, 8)
    written = with_site_operators(request)
    assert len(written) <= 60
    assert len(written.split()) <= 8
    assert query.startswith(request.query)
    assert request.query == query or len(query) > 60 or len(query.split()) > 8


@given(queries)
def test_quoting_commands_changes_nothing_else(query):
    quoted = without_commands(query)
    assert quoted.replace('"', "") == query
    assert not any(word.startswith("!") or word in {"<3", ":ab"} for word in quoted.split())
