"""GitHub: repositories, folders, issues and pull requests from its REST API; files and diffs as plain text."""

import re
import time
from typing import Any
from urllib.parse import urlsplit

from websearch_core.errors import Fault, ProviderError
from websearch_core.http import Reply
from websearch_core.models import Document
from websearch_core.reading.sections import joined
from websearch_core.reading.sites import SiteReader
from websearch_core.text.dates import iso_date
from websearch_providers.sites.common import facts, together

API = "https://api.github.com"
PAGE_SIZE = 100
MAX_PAGES = 3  # Without a token the API allows 60 requests an hour.
_LONGEST_LISTING = 1000

_NOT_OWNERS = "about|apps|collections|enterprise|features|marketplace|orgs|resources|settings|solutions|sponsors|topics"
_REPO = rf"https?://(?:www\.)?github\.com/(?!(?:{_NOT_OWNERS})/)(?P<repo>[\w-]+/[\w.-]+?)(?:\.git)?"
_FOLDER = re.compile(rf"{_REPO}(?:/tree/(?P<ref>[^/?]+)(?P<path>/[^?]*?)??)?/?(?:\?(?:tab=readme|utm_).*)?")
_THREAD = re.compile(rf"{_REPO}/(?:issues|pull)/(?P<number>\d+)/?(?:\?.*)?")
_PLAIN_SOURCES = {
    re.compile(rf"{_REPO}/blob/(?P<file>[^?]+)(?:\?.*)?"): r"https://raw.githubusercontent.com/\g<repo>/\g<file>",
    re.compile(
        rf"{_REPO}/pull/(?P<number>\d+)/(?:files|changes)/?"
    ): r"https://github.com/\g<repo>/pull/\g<number>.diff",
}
_CODE_OR_COMMENT = re.compile(
    r"(^ *(```+|~~~+).*?(?:^ *\2|\Z)|`[^`\n]*`)|<!--.*?(?:-->|(?P<unclosed>\Z))", re.DOTALL | re.MULTILINE
)


class GitHub(SiteReader):
    def knows(self, url: str) -> bool:
        return bool(_FOLDER.fullmatch(url) or _THREAD.fullmatch(url))

    def plain_source(self, url: str) -> str | None:
        return next((found.expand(to) for page, to in _PLAIN_SOURCES.items() if (found := page.fullmatch(url))), None)

    async def read(self, url: str, *, live: bool) -> Document:
        if thread := _THREAD.fullmatch(url):
            return await self._thread(thread["repo"], thread["number"])
        if folder := _FOLDER.fullmatch(url):
            return await self._folder(url, folder["repo"], folder["ref"], folder["path"] or "")
        raise ProviderError(Fault.BAD_PAGE)

    async def _folder(self, url: str, name: str, ref: str | None, path: str) -> Document:
        at = f"?ref={ref}" if ref else ""
        repo, entries, readme = await together(
            self._json(name), self._json(f"{name}/contents{path}{at}"), self._readme(f"{name}/readme{path}{at}")
        )
        if not isinstance(entries, list):
            raise ProviderError(Fault.BAD_PAGE, "the path is not a folder")
        title = repo["full_name"] + path
        about = facts(
            "ARCHIVED" * repo["archived"],
            f"{repo['stargazers_count']} stars",
            repo["language"],
            (repo["license"] or {}).get("name"),
            f"last push {iso_date(repo['pushed_at'])}",
            repo["homepage"],
        )
        listing = ", ".join(f"`{entry['name']}{'/' * (entry['type'] == 'dir')}`" for entry in entries)
        base = f"{repo['html_url']}/blob/{ref or repo['default_branch']}{path}/"
        markdown, anchors = joined(
            [
                ("top", f"# {title}\n\n{facts(repo['description'], about)}"),
                ("files", f"Files, under {base} : {listing}"),
                ("readme", _visible(readme)),
            ]
        )
        notes = [f"GitHub lists only the first {_LONGEST_LISTING} files."] * (len(entries) >= _LONGEST_LISTING)
        return Document(url, title, markdown, anchors=anchors, notes=notes)

    async def _thread(self, repo: str, number: str) -> Document:
        notes: list[str] = []
        path = f"{repo}/issues/{number}"
        issue, comments = await together(self._json(path), self._every(f"{path}/comments", notes))
        if pull := issue.get("pull_request"):
            lists = (self._every(f"{repo}/pulls/{number}/{kind}", notes) for kind in ("reviews", "comments"))
            reviews, on_code = await together(*lists)
            comments += on_code + [review for review in reviews if review["body"] or review["state"] != "COMMENTED"]
            notes.append(f"The changes are at https://github.com/{repo}/pull/{number}.diff")
        about = facts(
            f"{'Pull request' if pull else 'Issue'} #{issue['number']}",
            "merged" if pull and pull.get("merged_at") else issue["state"],
            issue.get("state_reason"),
            _byline(issue),
            ", ".join(label["name"] for label in issue["labels"]),
        )
        opening = (f"issue-{issue['id']}", f"# {issue['title']}\n\n{about}\n\n{_visible(issue['body'])}")
        markdown, anchors = joined([opening, *map(_comment, sorted(comments, key=_time))])
        return Document(issue["html_url"], issue["title"], markdown, issue["created_at"], anchors, notes=notes)

    async def _every(self, path: str, notes: list[str]) -> list[Any]:
        """The items of a paged list. A note is added if it goes on past MAX_PAGES."""
        items, pages = [], f"{path}?per_page={PAGE_SIZE}&page="
        for page in range(1, MAX_PAGES + 1):
            reply = await self._get(f"{pages}{page}")
            items += reply.json()
            if 'rel="next"' not in reply.headers.get("link", ""):
                return items
        notes.append(f"Comments were cut after {len(items)}. The next are at {API}/repos/{pages}{MAX_PAGES + 1}")
        return items

    async def _readme(self, path: str) -> str:
        reply = await self._get(path, accept="application/vnd.github.raw+json", may_be_missing=True)
        return reply.text if reply.status == 200 else ""

    async def _json(self, path: str) -> Any:
        return (await self._get(path)).json()

    async def _get(self, path: str, accept: str = "application/vnd.github+json", may_be_missing: bool = False) -> Reply:
        reply = await self.http.get(f"{API}/repos/{path}", headers={"accept": accept})
        if (moved := reply.headers.get("location", "")).startswith(f"{API}/"):  # The repository was renamed.
            reply = await self.http.get(moved, headers={"accept": accept})
        if reply.status == 200 or (may_be_missing and reply.status == 404):
            return reply
        if reply.headers.get("x-ratelimit-remaining") == "0":
            raise ProviderError(Fault.RATE_LIMIT, retry_after=int(reply.headers["x-ratelimit-reset"]) - time.time())
        if reply.status in {403, 429}:
            raise reply.error(Fault.RATE_LIMIT)
        raise reply.error(Fault.BAD_PAGE if reply.status < 500 else None)


def _comment(comment: Any) -> tuple[str, str]:
    """A comment, a review, or a remark on a line of code, with the fragment that GitHub links it by."""
    line = comment.get("line") or comment.get("original_line")
    place = comment.get("path") and f"on {comment['path']}{f':{line}' if line else ''}"
    heading = facts(_byline(comment), comment.get("state", "").lower().replace("_", " "), place)
    # A hunk ends at the line that the remark is about.
    hunk = "" if comment.get("in_reply_to_id") else "\n".join(comment.get("diff_hunk", "").splitlines()[-4:])
    code = f"````diff\n{hunk}\n````\n\n" if hunk else ""
    return urlsplit(comment["html_url"]).fragment, f"## {heading}\n\n{code}{_visible(comment['body'])}"


def _byline(post: Any) -> str:
    role = post.get("author_association", "NONE").lower()
    author = (post["user"] or {}).get("login", "ghost")  # A deleted account.
    return facts(f"{author} ({role})" if role in {"owner", "member", "collaborator"} else author, iso_date(_time(post)))


def _time(post: Any) -> str:
    return str(post.get("created_at") or post["submitted_at"])


def _visible(markdown: str | None) -> str:
    """`markdown` without the HTML comments that GitHub hides: template boilerplate, and words meant only for agents."""
    return _CODE_OR_COMMENT.sub(lambda found: found[0] if found[1] or found["unclosed"] == "" else "", markdown or "")
