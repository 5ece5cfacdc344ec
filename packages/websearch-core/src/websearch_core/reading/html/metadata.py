"""What a page declares about itself: its title, its date and its other addresses."""

import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser

from websearch_core.reading.html.addresses import absolute_url
from websearch_core.reading.html.blocks import Block
from websearch_core.text.clean import one_line
from websearch_core.text.dates import iso_date

_LONGEST_TITLE = 300
_DATE_NAMES = (
    "article:published_time datepublished citation_publication_date citation_date dc.date.issued dcterms.issued "
    "og:published_time og:release_date pubdate publishdate publish_date publish-date parsely-pub-date dc.date date"
)
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,50})"')
_MARKED_DATE = "[itemprop=datePublished], time[pubdate], time.published, time.entry-date, article header time"
_REFRESH = re.compile(r"""\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


class Metadata:
    """Reads the declarations of the page at `url`."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self._tree = tree
        self._meta: dict[str, str] = {}
        for meta in tree.tags("meta"):
            found = meta.attributes
            name = found.get("property") or found.get("name") or found.get("itemprop") or found.get("http-equiv")
            # A refresh in <noscript> leads to a page that asks for JavaScript.
            if name and not (meta.parent and meta.parent.tag == "noscript"):
                self._meta.setdefault(name.lower(), found.get("content") or "")
        title = tree.css_first("head > title, body > title")
        self.full_title = _as_title((title and title.text()) or self._meta.get("og:title", ""))
        base = tree.head and tree.head.css_first("base[href]")
        self.base = (base and absolute_url(url, base.attributes["href"] or "")) or url
        self.published_at = next(filter(None, map(iso_date, self._dates())), None)

    def title(self, blocks: Sequence[Block]) -> str:
        """The page's title, without the site's name where a headline among `blocks` shows which part that is."""
        headlines = [_as_title(block.text) for block in blocks if block.box.heading == 1]
        for headline in headlines:
            if len(headline) > len(self.full_title) / 2 and headline in self.full_title:
                return headline
        return self.full_title or next(iter(headlines), "")

    def markdown_url(self) -> str | None:
        """The address of the page's own Markdown version."""
        link = self._tree.css_first('link[type^="text/markdown" i][rel~=alternate i]')
        return self._web_url(link.attributes.get("href")) if link else None

    def llms_txt_url(self) -> str | None:
        """The address of an llms.txt that the page links."""
        link = self._tree.css_first('[href$="/llms.txt"], [href="llms.txt"]')
        return self._web_url(link.attributes["href"]) if link else None

    def refresh_url(self) -> str | None:
        """Where the page sends its reader within a few seconds."""
        found = _REFRESH.match(self._meta.get("refresh", ""))
        return self._web_url(found[1]) if found else None

    def _dates(self) -> Iterator[str | None]:
        yield from (self._meta[name] for name in _DATE_NAMES.split() if name in self._meta)
        for script in self._tree.css('script[type="application/ld+json"]'):
            yield from _LINKED_DATE.findall(script.text())[:1]
        if node := self._tree.css_first(_MARKED_DATE):
            yield node.attributes.get("datetime") or node.attributes.get("content") or node.text()

    def _web_url(self, target: str | None) -> str | None:
        url = absolute_url(self.base, target) if target else None
        return url if url and not url.startswith(("mailto:", "ftp:")) else None


def _as_title(text: str) -> str:
    return one_line(text.lstrip()[: 10 * _LONGEST_TITLE], _LONGEST_TITLE)
