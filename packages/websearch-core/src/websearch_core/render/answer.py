"""A cited answer as the text that a model or a person reads."""

from websearch_core.answers.models import Answer, Citation, Source
from websearch_core.render.frame import defused, note_lines, untrusted

_STATES = {"complete": "Answer", "partial": "Partial answer", "running": "Unfinished answer"}


def render_answer(answer: Answer) -> str:
    """The model's text, then its sources in a frame of their own, which that text cannot add to, then our notes."""
    listed = [f"Sub-query {number}: {query}" for number, query in enumerate(answer.sub_queries, 1)]
    listed += [_source(source, answer.citations) for source in answer.sources]
    frames = [untrusted(text) for text in (answer.text, "\n".join(listed)) if text]
    return "\n".join([headline(answer), *frames, *note_lines([*map(defused, warnings_of(answer)), *answer.notes])])


def warnings_of(answer: Answer) -> list[str]:
    """Every warning on a source or a citation, once, after the number of its source."""
    found = [(source.number, warning) for source in answer.sources for warning in source.warnings]
    found += [(citation.source, warning) for citation in answer.citations for warning in citation.warnings]
    return [f"[{number}] {warning}" for number, warning in sorted(dict.fromkeys(found), key=lambda pair: pair[0])]


def headline(answer: Answer) -> str:
    cost = f"{answer.elapsed_s:.1f} s, {answer.usage.total_tokens:,} tokens"
    facts = (answer.depth, answer.model, "cached, not billed again" if answer.cached else cost)
    return f"{_STATES[answer.status]} ({', '.join(filter(None, facts))})"


def closest_passages(source: Source, citations: list[Citation]) -> list[str]:
    """The passage for the source's first claim, and for each of its claims that has a warning."""
    quoted = [citation for citation in citations if citation.source == source.number and citation.passage]
    return list(dict.fromkeys(cited.passage for place, cited in enumerate(quoted) if cited.warnings or not place))


def _source(source: Source, citations: list[Citation]) -> str:
    date = f" ({source.published_at})" if source.published_at else ""
    passages = [f"Closest passage: {passage}" for passage in closest_passages(source, citations)]
    return "\n".join([f"[{source.number}] {source.title}{date}", source.url, *passages])
