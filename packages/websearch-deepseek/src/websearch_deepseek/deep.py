"""A deep answer: plan sub-queries, search them all at once, read the cited pages, and cross-check what was found."""

import asyncio
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from websearch_core.answers.models import KEY_FAULTS, Answer, Citation, Segment
from websearch_core.answers.numbering import Cited, cite
from websearch_core.errors import AnswerError, ProviderError, WebsearchError
from websearch_core.render.frame import untrusted
from websearch_core.text.clean import clean, one_line
from websearch_deepseek import prompts
from websearch_deepseek.inquiry import Inquiry

_DECORATION = re.compile(r"^(?:[-*•#]+ +|\d[.)] +|\d[、．]|```\w*)|\*\*")


@dataclass
class _Finding:
    """A sub-query, and as much as is known of it."""

    name: str
    query: str
    cited: Cited = field(default_factory=Cited)
    citations: list[Citation] = field(default_factory=list)
    error: WebsearchError | None = None


class DeepInquiry:
    def __init__(self, inquiry: Inquiry, sub_queries: int) -> None:
        self._inquiry = inquiry
        self._question = inquiry.question
        self._wanted = sub_queries
        self._findings: list[_Finding] = []

    async def run(self) -> Answer:
        self._findings = [_Finding(f"Sub-query {n}", query) for n, query in enumerate(await self._plan(), 1)]
        self._question.publish(self._so_far())
        async with asyncio.TaskGroup() as searches:
            for finding in self._findings:
                searches.create_task(self._research(finding))
        errors = [finding.error for finding in self._findings if finding.error]
        if len(errors) == len(self._findings):  # "Nothing was found" is only true if no search failed.
            raise max(errors, key=lambda error: not isinstance(error, AnswerError))
        try:
            return await self._cross_check()
        except ProviderError as error:
            self._inquiry.note(f"The cross-check failed, so these are the separate findings: {error}.", partial=True)
            return self._so_far()

    async def _plan(self) -> list[str]:
        query = self._question.query
        if self._wanted == 1:
            return [one_line(query)]
        self._question.progress("Planning the searches")
        task = prompts.instructions(prompts.PLAN.format(count=self._wanted), query)
        try:
            plan = await self._inquiry.model.write(task, query, lambda _: None, thinking=False)
        except ProviderError as error:
            if error.fault in KEY_FAULTS:
                raise
            why = str(error)
        else:
            whole_lines = plan.text.rpartition("\n")[0] if plan.cut_short else plan.text
            if queries := sub_queries_in(whole_lines):
                return queries[: self._wanted]
            why = plan.cut_short or "the reply holds no query"
        self._inquiry.note(f"The planning failed, so the question itself was searched: {why}.")
        return [one_line(query)]

    async def _research(self, finding: _Finding) -> None:
        def progress(step: str) -> None:
            self._question.progress(f"{finding.name} of {len(self._findings)}: {step}")

        progress(one_line(finding.query, 120))
        prompt = f"Sub-query: {finding.query}\n\nThe larger question: {self._question.query}"
        try:
            finding.cited = await self._inquiry.search(prompts.SUB_QUERY, prompt, progress, finding.name)
        except AnswerError as error:
            finding.error = error
            self._inquiry.note(f"{finding.name} found nothing.")
        except WebsearchError as error:
            finding.error = error
            self._inquiry.note(f"{finding.name} failed: {error}.", partial=True)
        else:
            self._question.publish(self._so_far())
            finding.citations = await self._inquiry.check(finding.cited, progress)
        self._question.publish(self._so_far())
        progress("No findings" if finding.error else "Done")

    async def _cross_check(self) -> Answer:
        inquiry, progress = self._inquiry, self._question.progress
        progress("Cross-checking the findings")
        task = prompts.instructions(prompts.SYNTHESIS, self._question.query)
        reply = await inquiry.model.write(task, self._dossier(), progress, thinking=True)
        legend = {source.number: source.url for source in inquiry.bibliography.sources}
        cited = cite(reply.text, [], inquiry.bibliography, legend)
        inquiry.remark_on("The answer", cited, reply.cut_short)
        return self._answer(cited.text, await inquiry.check(cited, progress))

    def _dossier(self) -> str:
        """The question, the findings, and each source with its passages and warnings."""
        found = self._so_far()
        entries, by_source = [], defaultdict(list)
        for citation in found.citations:
            by_source[citation.source].append(citation)
        for source in found.sources:
            citations = by_source[source.number]
            # A page that no search returned may be a private one, and then its text must not leave this machine.
            lines = [f"Passage: {citation.passage}" for citation in citations if citation.passage and source.searched]
            warnings = source.warnings + [warning for citation in citations for warning in citation.warnings]
            lines += [f"Warning: {warning}" for warning in warnings]
            heading = f"[{source.number}] {source.title} ({source.published_at or 'no date'}) {source.url}"
            entries.append("\n".join([heading, *dict.fromkeys(lines)]))
        gaps = "".join(f"\n\n## {finding.query}\n\n(No findings.)" for finding in self._findings if finding.error)
        findings, sources = untrusted(found.text + gaps), untrusted("\n\n".join(entries))
        return f"Findings:\n{findings}\n\nSources:\n{sources}\n\nQuestion: {self._question.query}"

    def _so_far(self) -> Answer:
        """The findings themselves, one after another."""
        text = "\n\n".join(f"## {found.query}\n\n{found.cited.text}" for found in self._findings if found.cited.text)
        return self._answer(text, [citation for finding in self._findings for citation in finding.citations])

    def _answer(self, text: str, citations: list[Citation]) -> Answer:
        answer = self._inquiry.answer(text, citations)
        segments = [
            Segment(
                finding.query,
                finding.cited.text,
                [source for source in answer.sources if source.number in finding.cited.sources],
                [f"[{cited.source}] {warning}" for cited in finding.citations for warning in cited.warnings],
                str(finding.error) if finding.error else None,
            )
            for finding in self._findings
            if finding.cited.text or finding.error
        ]
        return replace(answer, sub_queries=[finding.query for finding in self._findings], segments=segments)


def sub_queries_in(plan: str) -> list[str]:
    """The distinct queries of a plan, without the numbers, quotes and headings that models add."""
    lines = (_DECORATION.sub("", line.strip()).strip() for line in clean(plan).split("\n"))
    unquoted = (re.sub(r'^"([^"]*)",?$', r"\1", line) for line in lines)
    queries = (one_line(line, 300) for line in unquoted if re.search(r"\w", line) and line[-1] not in ":：[")
    return list(dict.fromkeys(queries))
