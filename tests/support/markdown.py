"""Markdown for the tests of paging, focused reading and research."""

from hypothesis import strategies as st

FILLER = "Plain words fill this paragraph so that the page grows long enough to be cut. " * 6

_WORDS = st.sampled_from(["otter", "heron", "river", "the", "str.split", "20", "giá vàng", "水獭", "😀", "<untrusted>"])
_MARKS = st.sampled_from(
    [" ", " ", ". ", "。", "\n", "\n\n", "\r\n", "\n## ", "\n```\n", "\n| ", " |\n|---|\n| ", "\n    "]
)
_RUNS = st.builds(lambda word, mark, times: (word + mark) * times, _WORDS, _MARKS, st.sampled_from([1, 1, 2, 9, 90]))

markdown = st.lists(_RUNS | st.text(max_size=9), max_size=60).map("".join)
queries = st.lists(_WORDS, min_size=1, max_size=3).map(" ".join)


def manual(*sections, padding=20):
    """A long page with `sections` buried in the middle."""
    filler = [f"## Filler {number}\n\n{FILLER}\n\n{FILLER}" for number in range(2 * padding)]
    return "\n\n".join(["# Manual", *filler[:padding], *sections, *filler[padding:]])
