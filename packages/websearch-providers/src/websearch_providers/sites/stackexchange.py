"""Stack Overflow and its sister sites: a question with its answers and comments, from the Stack Exchange API."""

import re
import time
from html import unescape
from typing import Any

from websearch_core.concurrency import in_thread
from websearch_core.errors import Fault, ProviderError
from websearch_core.models import Document
from websearch_core.reading.sections import joined
from websearch_core.reading.sites import SiteReader
from websearch_core.text.clean import one_line
from websearch_core.text.dates import iso_date
from websearch_providers.sites.common import facts, together

API = "https://api.stackexchange.com/2.3"
MAX_ITEMS = 100  # Of a page of results, and of the ids in one request.
_THROTTLED = 502  # An error_id, sent with HTTP 400.
_POST = re.compile(
    r"https?://(?:www\.)?(?P<site>[\w.-]+)/(?:a/(?P<short_answer>\d+)|q/(?P<short_question>\d+)"
    r"|questions/(?P<question>\d+)(?:/[^/?]+/(?P<answer>\d+))?)(?:[/?].*)?"
)


class StackExchange(SiteReader):
    _quiet_until = 0.0

    def knows(self, url: str) -> bool:
        return bool(_POST.fullmatch(url))

    async def read(self, url: str, *, live: bool) -> Document:
        if not (post := _POST.fullmatch(url)):
            raise ProviderError(Fault.BAD_PAGE)
        site, linked_answer = post["site"], post["answer"] or post["short_answer"]
        number = post["question"] or post["short_question"]
        number = number or (await self._one(site, f"answers/{linked_answer}"))["question_id"]
        question, answers = await together(
            self._one(site, f"questions/{number}"), self._get(site, f"questions/{number}/answers")
        )
        shown = sorted(answers["items"], key=lambda a: (str(a["answer_id"]) != linked_answer, not a["is_accepted"]))
        ids = [number, *(answer["answer_id"] for answer in shown)]
        comments = await self._get(site, f"posts/{';'.join(map(str, ids[:MAX_ITEMS]))}/comments")
        cut = {"answers": answers["has_more"], "comments": comments["has_more"] or len(ids) > MAX_ITEMS}
        notes = [f"The {kind} were cut: those with the most votes are shown." for kind, more in cut.items() if more]
        return await in_thread(_document, question, shown, comments["items"], notes)

    async def _one(self, site: str, path: str) -> Any:
        if not (items := (await self._get(site, path))["items"]):
            raise ProviderError(Fault.BAD_PAGE, "there is no such post")
        return items[0]

    async def _get(self, site: str, path: str) -> Any:
        # The API bans those who ask again before its `backoff` has passed.
        if (wait := self._quiet_until - time.monotonic()) > 0:
            raise ProviderError(Fault.RATE_LIMIT, retry_after=wait)
        params = {"site": site, "filter": "withbody", "sort": "votes", "order": "desc", "pagesize": MAX_ITEMS}
        reply = await self.http.get(f"{API}/{path}", params=params)
        if reply.status == 400 and (error := reply.json()).get("error_id") == _THROTTLED:
            seconds = re.search(r"(\d+) seconds", error.get("error_message", ""))
            raise ProviderError(Fault.RATE_LIMIT, retry_after=float(seconds[1]) if seconds else None)
        if reply.status != 200:
            raise reply.error()
        found = reply.json()
        self._quiet_until = max(self._quiet_until, time.monotonic() + found.get("backoff", 0))
        return found


def _document(question: Any, answers: list[Any], comments: list[Any], notes: list[str]) -> Document:
    from websearch_core.reading.html import to_markdown

    url, title = question["link"], unescape(question["title"])
    comments = sorted(comments, key=lambda comment: comment["creation_date"])

    def section(post_id: int, head: str, post: Any) -> tuple[str, str]:
        remarks = "\n".join(
            f"- {_author(comment)}: {one_line(to_markdown(comment['body'], url))}"
            for comment in comments
            if comment["post_id"] == post_id
        )
        return str(post_id), f"{head}\n\n{to_markdown(post['body'], url)}\n\n{remarks and 'Comments:'}\n{remarks}"

    closed = "closed_reason" in question and f"closed: {unescape(question['closed_reason'])}"
    about = facts(_byline(question), ", ".join(question["tags"]), f"{len(answers)} answers", closed)
    sections = [section(question["question_id"], f"# {title}\n\n{about}", question)]
    for answer in answers:
        kind = "Accepted answer" if answer["is_accepted"] else "Answer"
        sections.append(section(answer["answer_id"], f"## {facts(kind, _byline(answer))}", answer))
    markdown, anchors = joined(sections)
    return Document(url, title, markdown, iso_date(question["creation_date"]), anchors, notes=notes)


def _byline(post: Any) -> str:
    edited = "last_edit_date" in post and f"edited {iso_date(post['last_edit_date'])}"
    return facts(f"score {post['score']}", _author(post), iso_date(post["creation_date"]), edited)


def _author(post: Any) -> str:
    return unescape(post.get("owner", {}).get("display_name", "anonymous"))
