"""Stand-ins for the engines that ddgs scrapes, in the markup that its parsers read."""

import json
from html import escape
from urllib.parse import parse_qsl, quote

from tests.support.server import Response
from tests.support.vendors import HOSTS, Vendors

CAPTCHA = '<html><body><form id="challenge-form"><div class="anomaly-modal__title">Prove it.</div></form></body></html>'
ENGINE_HOSTS = {
    "html.duckduckgo.com": "duckduckgo",
    "search.yahoo.com": "yahoo",
    "www.startpage.com": "startpage",
    "grokipedia.com": "grokipedia",
    "duckduckgo.com": "duckduckgo-news",
    "www.bing.com": "bing-news",
    "news.search.yahoo.com": "yahoo-news",
}
WEB_ENGINES = ("duckduckgo", "yahoo", "startpage")
NEWS_ENGINES = ("duckduckgo-news", "bing-news", "yahoo-news")
TOKEN_PAGES = {
    "startpage": '<html><form id="search"><input name="sc" value="token"></form></html>',
    "duckduckgo-news": '<html><script>vqd="4-0"</script></html>',
}
# t is the title, s the snippet, u the URL and e the percent-encoded URL.
ROWS = {
    "duckduckgo": '<div class="result__body"><h2>{t}</h2>'
    '<a href="//duckduckgo.com/l/?uddg={e}&amp;rut=0">{s}</a></div>',
    "yahoo": '<div><div class="compTitle"><a href="https://r.search.yahoo.com/_ylt=A/RV=2/RU={e}/RK=2/RS=0">'
    '<h3>{t}</h3></a></div><div class="compText">{s}</div></div>',
    "startpage": '<div class="result css-0"><a href="{u}"><h2>{t}</h2></a><p>{s}</p></div>',
    "bing-news": '<div class="newsitem" url="{u}" data-title="{t}"><span aria-label="1 minute ago"></span>'
    '<div class="snippet">{s}</div></div>',
    "yahoo-news": '<ul><li><a></a><h4><a href="https://r.search.yahoo.com/RU={e}/RK=2">{t}</a></h4>'
    '<span class="time">· 1 minute ago</span><p>{s}</p></li></ul>',
}


def sent(request):
    """A request's parameters, from its URL or its form."""
    return request.query | dict(parse_qsl(request.body.decode()))


class Web(Vendors):
    """Every engine and vendor as one handler. Encyclopedias know `entries`: title to text."""

    def __init__(self, *args):
        super().__init__(*args)
        self.entries = {}

    def service(self, request):
        if request.host.endswith(".wikipedia.org"):
            return "wikipedia"
        return ENGINE_HOSTS.get(request.host) or super().service(request)

    def answer(self, request):
        if request.host in HOSTS:
            return super().answer(request)
        name, args = self.service(request), sent(request)
        if name == "wikipedia":
            return self._wikipedia(request.host, args)
        query = args.get("q") or args.get("p") or args.get("query")
        if name == "grokipedia":
            found = [{"title": query, "slug": quote(query), "snippet": self.entries.get(query)}]
            return {"results": found if query in self.entries else []}
        if request.path == "/":
            return TOKEN_PAGES[name]
        if name.startswith("duckduckgo") and any(word.startswith("!") for word in query.split()):
            return Response(status=302, headers={"location": "https://elsewhere.example/"})
        hits = self.hits(query)[_first_row(name, args) :][: 7 if name == "yahoo" else 10]
        if name == "duckduckgo-news":
            rows = [{"date": 1773041400, "title": t, "excerpt": f"<b>{escape(s)}</b>", "url": u} for t, u, s in hits]
            return json.dumps({"results": rows})
        rows = [ROWS[name].format(t=escape(t), s=escape(s), u=escape(u), e=quote(u, safe="")) for t, u, s in hits]
        return f'<html><body><input value="{escape(query)}"><div id="web">{"".join(rows)}</div></body></html>'

    def _wikipedia(self, host, args):
        if args["action"] == "query":
            return {"query": {"pages": {"1": {"extract": self.entries[args["titles"]]}}}}
        title = args["search"]
        if title in self.entries:
            return [title, [title], [""], [f"https://{host}/wiki/{quote(title)}"]]
        return [title, [], [], []]


def _first_row(name, args):
    if name == "startpage":
        return 10 * int(args.get("page", 1)) - 10
    if name.startswith("duckduckgo"):
        return int(args.get("s", 0))
    return int(args.get("first") or args.get("b", 1)) - 1
