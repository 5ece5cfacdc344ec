"""From HTML to the page's main content and the facts about it."""

from dataclasses import dataclass, field, replace

from websearch_core.reading.html import markdown
from websearch_core.reading.html.cues import Page
from websearch_core.reading.html.inline import InlineWriter
from websearch_core.reading.html.limits import Budget
from websearch_core.reading.html.metadata import Metadata
from websearch_core.reading.html.model import Model, shipped_model
from websearch_core.reading.html.obstacles import Obstacle, find_obstacle
from websearch_core.reading.html.parsing import parse
from websearch_core.reading.html.selection import select
from websearch_core.reading.html.walk import lay_out

_LONGEST_REDIRECT_NOTICE = 500


@dataclass(frozen=True)
class Extracted:
    """What `extract` found in a page."""

    title: str
    markdown: str
    published_at: str | None = None
    """The day of publication that the page declares, as YYYY-MM-DD."""
    anchors: dict[str, int] = field(default_factory=dict)
    """For each element id or anchor name, the offset in `markdown` where its block starts."""
    markdown_url: str | None = None
    """The page's own Markdown version, if it declares one."""
    llms_txt_url: str | None = None
    refresh_url: str | None = None
    """Where the page redirects to, if it does nothing else."""
    obstacle: Obstacle | None = None
    """Set when the page is a bot check or an empty shell for scripts, so `markdown` is not the content."""


def extract(html: str | bytes, url: str = "") -> Extracted:
    """The main content of `html` as Markdown, with links made absolute from `url`. Uses no network.

    Raises `FetchError` when the page is past a `Limit`.
    """
    return extract_with(shipped_model(), html, url)


def to_markdown(fragment: str, url: str = "") -> str:
    """All of `fragment` as Markdown, for HTML that is known to be nothing but content."""
    budget = Budget()
    blocks = lay_out(parse(fragment, budget), budget, skip_menus=False).blocks
    return markdown.write(blocks, set(blocks), InlineWriter(url, url))[0]


def extract_with(model: Model, html: str | bytes, url: str) -> Extracted:
    """`extract` with a model of the caller's, as cross-validation needs."""
    page, facts, base = read_page(html, url)
    if not page.blocks:
        return facts
    kept, post_starts = select(page, model.probabilities(page))
    text, anchors = markdown.write(page.blocks, kept, InlineWriter(url, base), post_starts)
    return replace(facts, markdown=text, anchors=anchors)


def read_page(html: str | bytes, url: str) -> tuple[Page, Extracted, str]:
    """The blocks, the facts and the base of links: all that needs the tree, whose memory is freed on return."""
    budget = Budget()
    tree = parse(html, budget)
    declared = Metadata(tree, url)
    page = Page(lay_out(tree, budget), declared.full_title)
    refresh_url = declared.refresh_url() if page.size < _LONGEST_REDIRECT_NOTICE else None
    facts = Extracted(
        title=declared.title(page.blocks),
        markdown="",
        published_at=declared.published_at,
        markdown_url=declared.markdown_url(),
        llms_txt_url=declared.llms_txt_url(),
        refresh_url=refresh_url,
        obstacle=None if refresh_url else find_obstacle(tree, declared.full_title, page.blocks),
    )
    return page, facts, declared.base
