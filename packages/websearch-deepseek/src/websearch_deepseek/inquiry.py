"""One question put to the model, and the answer made of its replies. Fast and standard answers are a single search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from websearch_core.answers.bibliography import Bibliography
from websearch_core.answers.models import Answer, Citation, Question
from websearch_core.answers.numbering import Cited, cite
from websearch_core.models import Progress
from websearch_core.provider import Context
from websearch_deepseek import prompts
from websearch_deepseek.model import Model

if TYPE_CHECKING:
    from websearch_core.answers.citations import CitedPages

_RESULTS_SHOWN = 5


class Inquiry:
    def __init__(self, question: Question, model: Model, context: Context) -> None:
        self.question = question
        self.model = model
        self.bibliography = Bibliography(results_known=model.lists_results)
        self._context = context
        self._pages: CitedPages | None = None
        self._notes: list[str] = []
        self._is_partial = False

    async def run(self) -> Answer:
        question, fast = self.question, self.question.depth == "fast"
        question.progress(f"Asking {self.model.name}")
        task = prompts.FAST if fast else prompts.STANDARD
        cited = await self.search(task, question.query, question.progress, "The answer", thinking=not fast)
        if fast:
            unchecked = [Citation(number, claim.text) for claim in cited.claims for number in claim.sources]
            return self.answer(cited.text, unchecked)
        question.publish(self.answer(cited.text))
        return self.answer(cited.text, await self.check(cited, question.progress))

    async def search(self, task: str, prompt: str, progress: Progress, name: str, *, thinking: bool = True) -> Cited:
        """A searched reply with its citations numbered. Notes on it call it `name`."""
        instructions = prompts.instructions(task + prompts.LINKS * (not self.model.lists_results), self.question.query)
        reply = await self.model.search(instructions, prompt, progress, thinking=thinking)
        self.bibliography.add_results(reply.results)
        cited = cite(reply.text, reply.spans, self.bibliography)
        self.remark_on(name, cited, reply.cut_short)
        if not cited.sources and reply.results:
            self.note("The pages listed for it are what the search returned.")
            cited.sources.update(
                filter(None, (self.bibliography.number(r.url) for r in reply.results[:_RESULTS_SHOWN]))
            )
        return cited

    async def check(self, cited: Cited, progress: Progress) -> list[Citation]:
        """Read the pages that the claims cite, and set each claim beside them."""
        from websearch_core.answers.citations import CitedPages  # A fast answer does without the code for reading.

        self._pages = self._pages or CitedPages(self._context.read)
        numbers = {number for claim in cited.claims for number in claim.sources}
        if numbers:
            progress(f"Comparing the citations with {len(numbers)} page{'s' * (len(numbers) > 1)}")
        await self._pages.read(source for source in self.bibliography.sources if source.number in numbers)
        return await self._pages.compare(cited.claims)

    def remark_on(self, name: str, cited: Cited, cut_short: str | None) -> None:
        if cut_short:
            self.note(f"{name} is cut short: {cut_short}.", partial=True)
        for number in sorted(cited.unknown):
            self.note(f"{name} cites [{number}], which stands for no source; it is shown as [{number}?].")
        if not cited.sources:
            self.note(f"{name} cites no page, so none of it could be compared with one.")

    def note(self, line: str, *, partial: bool = False) -> None:
        self._notes.append(line)
        self._is_partial |= partial

    def answer(self, text: str, citations: Sequence[Citation] = ()) -> Answer:
        sources = self.bibliography.sources
        return Answer(
            self.question.query,
            self.question.depth,
            text,
            list(map(self._pages.with_warnings, sources)) if self._pages else sources,
            list(citations),
            status="partial" if self._is_partial else "complete",
            model=self.model.name,
            usage=self.model.usage,
            notes=list(self._notes),
        )
