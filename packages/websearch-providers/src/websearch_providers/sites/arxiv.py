"""arXiv: a paper's record from the arXiv API, with the addresses of its full text."""

import re
from xml.etree import ElementTree

from websearch_core.errors import Fault, ProviderError
from websearch_core.models import Document
from websearch_core.reading.sites import SiteReader
from websearch_core.text.clean import one_line
from websearch_core.text.dates import iso_date

API = "https://export.arxiv.org/api/query"
_ABSTRACT = re.compile(
    r"https?://(?:www\.|export\.)?arxiv\.org/abs/((?:\d{4}\.\d{4,5}|[a-z-]+/\d{7})(?:v\d{1,3})?)/?(?:\?.*)?"
)


class Arxiv(SiteReader):
    per_second = 1 / 3  # As its terms of use ask.

    def knows(self, url: str) -> bool:
        return bool(_ABSTRACT.fullmatch(url))

    async def read(self, url: str, *, live: bool) -> Document:
        if not (asked := _ABSTRACT.fullmatch(url)):
            raise ProviderError(Fault.BAD_PAGE)
        reply = await self.http.get(API, params={"id_list": asked[1]})
        if reply.status != 200:
            raise reply.error()
        feed = ElementTree.fromstring(reply.body)

        def text(path: str) -> str:
            nodes = feed.iterfind("/".join(f"{{*}}{tag}" for tag in ("entry", *path.split("/"))))
            return ", ".join(one_line(node.get("term") or node.text or "") for node in nodes)

        # An unknown id gives no entry, and a bad one an entry that describes the error, both with HTTP 200.
        if not (paper := _ABSTRACT.fullmatch(text("id"))):
            raise ProviderError(Fault.BAD_PAGE, "there is no such paper")
        title, submitted = text("title"), iso_date(text("published"))
        record = {
            "Authors": text("author/name"),
            "Submitted": submitted,
            "Version": f"{paper[1]}, {iso_date(text('updated'))}",
            "Subjects": text("category"),
            "Comments": text("comment"),
            "Journal": text("journal_ref"),
            "DOI": text("doi"),
        }
        lines = "\n".join(f"- {name}: {value}" for name, value in record.items() if value)
        note = (
            f"This is only the abstract. The full text is at https://arxiv.org/pdf/{paper[1]} and, "
            f"for most papers since 2024, with its formulas as TeX at https://arxiv.org/html/{paper[1]}"
        )
        markdown = f"# {title}\n\n{lines}\n\n## Abstract\n\n{text('summary')}"
        return Document(f"https://arxiv.org/abs/{paper[1]}", title, markdown, submitted, notes=[note])
