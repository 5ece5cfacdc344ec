"""The contract of a site reader: a provider that reads one site by its official routes."""

from websearch_core.provider import Provider


class SiteReader(Provider):
    """Reads the pages of its spec's `hosts`. Whatever it does not know or fails to read is read the ordinary way."""

    def knows(self, url: str) -> bool:
        """Whether `read` can get this page from the site's API."""
        return True

    def plain_source(self, url: str) -> str | None:
        """Where the site serves the same content without the page around it. It is downloaded like any other URL."""
        return None
