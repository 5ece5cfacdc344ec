"""The passages of a page that answer a query, labelled and within a budget."""

from collections.abc import Callable, Sequence

from websearch_core.errors import UsageError
from websearch_core.models import Passage
from websearch_core.reading.passages.budget import fill
from websearch_core.reading.passages.outline import compact, headings, outline_lines
from websearch_core.reading.passages.pieces import join
from websearch_core.reading.passages.ranking import PassageIndex, Scorer, best_first

NO_MATCH = "No passage matches the query."
_LABEL_ROOM = 250
_LONGEST_PIECE = 12_000  # Within the cap on tokens in any script.
_LEAST_SHARE_OF_BEST = 0.1


def focus(markdown: str, query: str, max_chars: int = 8000) -> str:
    """The passages of `markdown` that best answer `query`, in page order, in at most `max_chars` characters.

    Each stands under a label such as `[offset 1234] Heading > Sub`. Text that fits the budget comes whole.
    When nothing matches, the result says so and gives the outline. Raises UsageError for an empty query or budget.
    """
    if not query.strip():
        raise UsageError("The query is empty. Say what to look for in the text.")
    require_budget(max_chars)
    if len(markdown) <= max_chars:
        return markdown
    index = PassageIndex(markdown, longest=longest_piece(max_chars))
    if passages := best_passages(index, query, lambda text: len(text) <= max_chars):
        return labelled(passages)
    if matches := index.ranked(query):
        return matches[0].text  # The budget has no room for a label.
    lines = [NO_MATCH, *outline_lines(compact(headings(markdown)))]
    return "\n".join(fill(lines, lambda lines: len("\n".join(lines)) <= max_chars))


def require_budget(max_chars: int) -> None:
    if max_chars < 1:
        raise UsageError(f"max_chars is {max_chars}. Give 1 or more.")


def longest_piece(max_chars: int) -> int:
    """The longest piece that leaves room for its label."""
    return min(_LONGEST_PIECE, max(max_chars - _LABEL_ROOM, (max_chars + 1) // 2))


def best_passages(index: PassageIndex, query: str, fits: Callable[[str], bool], start: int = 0) -> list[Passage]:
    """The best passages from `start` on whose `labelled` text `fits`, in page order."""
    scores = Scorer(query, [index]).in_context(index)
    scores = [score if piece.end > start else 0 for piece, score in zip(index.pieces, scores, strict=True)]
    ranked = [index.pieces[place] for place in best_first(scores, _LEAST_SHARE_OF_BEST)]
    return join(index.markdown, fill(ranked, lambda pieces: fits(labelled(join(index.markdown, pieces)))))


def labelled(passages: Sequence[Passage]) -> str:
    """Each passage under its offset and headings. The page's title, and a section that goes on, are named once."""
    parts = []
    section: list[str] = []
    for passage in passages:
        path = passage.path
        if path == section:
            path = []
        elif path[:1] == section[:1]:
            path = path[1:]
        parts.append(f"[offset {passage.offset}] {' > '.join(path[-3:])}".rstrip() + f"\n{passage.text}")
        section = passage.path
    return "\n\n".join(parts)
