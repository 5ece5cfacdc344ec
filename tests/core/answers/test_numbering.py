import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.answers import numbering
from websearch_core.answers.bibliography import Bibliography
from websearch_core.answers.numbering import Claim, Span, cite
from websearch_core.models import SearchResult
from websearch_core.text.clean import clean

A, B = "https://a.example/x", "https://b.example/y_(z)"


def cited(text, **urls_by_words):
    spans = [Span(text.index(words), text.index(words) + len(words), url) for words, url in urls_by_words.items()]
    return cite(text, spans, Bibliography())


@pytest.mark.parametrize(
    ("text", "spans", "marked"),
    [
        ("It is high. It is wet.", {"high": A, "wet": B}, "It is high [1]. It is wet [2]."),
        ("Dr. Lee of the U.S. Navy saw 4.2 m.", {"Lee": A, "4.": B}, "Dr. Lee of the U.S. Navy saw 4.2 m [1][2]."),
        ("🌊潮高4.2米。很湿。", {"潮高": A}, "🌊潮高4.2米 [1]。很湿。"),
        ("Trie\u0302\u0300u\u200b\u200b\u200b cao. Ok. No.", {"Ok": A}, "Triều cao. Ok [1]. No."),
        ("| Spring | 4.2 m |\n| Neap | 2.9 m |", {"Spring": A}, "| Spring | 4.2 m [1] |\n| Neap | 2.9 m |"),
        ("1. High\n2. Low", {"High": A}, "1. High [1]\n2. Low"),
        ("Run:\n```\na = b[1]. C\n```\nDone", {"a = b": A}, "Run:\n```\na = b[1]. C\n```\n[1]\nDone"),
        (f"See [the tables]({A}) and [2]({B}).", {"tables": A}, "See the tables [1] and [2]."),
        (f"Get it at {B}, or 见{A}。", {}, f"Get it at {B} [1], or 见{A} [2]。"),
        (f"Use `{A}`, argv[1], [0] or [1, 2].", {}, f"Use `{A}`, argv[1], [0] or [1, 2]."),
        (f"It is high[1][2]. Use sys.argv[1]. See <{A}>.", {}, f"It is high[1?][2?]. Use sys.argv[1]. See <{A}> [1]."),
        ("Use ``a`[1]`` or ````b[2]````.", {}, "Use ``a`[1]`` or ````b[2]````."),
        ("It is high [1].", {"high": A}, "It is high [1?] [1]."),
        (f"High [7].\n\n[7] Tables: {A}", {}, f"High [1].\n\n[1] Tables: {A}"),
        ("It is high.", {"high": "javascript:alert(1)"}, "It is high."),
    ],
)
def test_citations_become_marks_and_nothing_else_changes(text, spans, marked):
    assert cited(text, **spans).text == marked


def test_a_claim_is_a_sentence_with_all_of_its_sources():
    text = "- Tides reach 4.2 m. [1][2] They turn. [2, 3]\nSources: [1]\nUncited."

    result = cite(text, [], Bibliography(), {1: A, 2: B})

    assert result.claims == [Claim("Tides reach 4.2 m.", (1, 2)), Claim("They turn.", (2,))]
    assert result.unknown == {3}


def test_a_span_over_two_sentences_cites_for_both():
    result = cited("It is high. It is wet. Bye.", **{"It is high. It is wet. ": A})

    assert result.text == "It is high. It is wet [1]. Bye."
    assert [claim.text for claim in result.claims] == ["It is high.", "It is wet."]


def test_spans_that_overlap_each_cover_their_own_sentences():
    result = cited("One. Two. Three. Four.", **{"One. Two. Three.": A, "Two": B, "wo": A})

    assert result.text == "One. Two [2][1]. Three [1]. Four."
    assert [claim.sources for claim in result.claims] == [(1,), (2, 1), (1,)]


def test_cleaning_reads_the_text_twice_however_many_spans_it_has(monkeypatch):
    sentence, read = "Cao\u200b\u200b 4 m. ", []
    text, size = sentence * 200, len(sentence)
    monkeypatch.setattr(numbering, "clean", lambda text: read.append(text) or clean(text))

    result = cite(text, [Span(start, start + size, A) for start in range(0, len(text), size)], Bibliography())

    assert result.text == ("Cao 4 m [1]. " * 200).strip()
    assert sum(map(len, read)) <= 2 * len(text)


def test_one_page_has_one_number_however_its_url_is_written():
    pages = Bibliography()
    pages.add_results([SearchResult("Tides", "https://www.a.example/潮/")])

    assert pages.number("http://a.example/%E6%BD%AE?utm_source=x#top") == pages.number("https://a.example/潮") == 1
    assert [(source.title, source.warnings) for source in pages.sources] == [("Tides", [])]


PROSE = st.lists(st.sampled_from([*"aZ4. \n|。潮🌊`*-!\u200b\u0301\xa0", "```\n", "1. "]), max_size=30).map("".join)


@given(PROSE, st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60), st.sampled_from([A, B])), max_size=4))
def test_any_spans_leave_the_text_whole_and_number_from_one(text, spans):
    pages = Bibliography()

    result = cite(text, [Span(*span) for span in spans], pages)

    assert "".join(re.sub(r"\[\d\]", "", result.text).split()) == "".join(clean(text).split())
    marks = {int(number) for number in re.findall(r"\[(\d)\]", result.text)}
    assert marks == result.sources == {source.number for source in pages.sources} == set(range(1, len(marks) + 1))
    assert len(marks) == len({url for *_, url in spans if clean(text).strip()})


MARKUP = st.lists(st.sampled_from([*"[]()<>`^,. \n【】a1", A, "http://", "http://[", "[1]", "](", "~~~\n"])).map(
    "".join
)


@given(MARKUP, st.sampled_from([None, {1: B}]))
def test_whatever_the_model_writes_its_claims_cite_listed_sources(text, legend):
    pages = Bibliography()

    result = cite(text, [], pages, legend)

    assert result.sources == {source.number for source in pages.sources}
    assert all(claim.sources and result.sources.issuperset(claim.sources) for claim in result.claims)
