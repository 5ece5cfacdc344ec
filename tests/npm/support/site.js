// A loopback site that is both a SearXNG instance and the page that it finds.

import { once } from "node:events";
import { createServer } from "node:http";

export const FACT = "Tides follow the Moon. Thủy triều theo Mặt Trăng. 潮汐跟随月亮 🌊";

/** Gives the site's address and the settings that keep websearch to it. `/hang` emits "hang" and never answers. */
export async function serveSite(t) {
  const server = createServer((request, response) => {
    const send = (type, body) => response.setHeader("content-type", `${type}; charset=utf-8`).end(body);
    const { pathname } = new URL(request.url, url);
    const results = [
      { url: `${url}/tides`, title: "Tides", content: FACT, publishedDate: "2026-03-04T00:00:00" },
      { url: `${url}/tables`, title: "Tides by the hour", content: "Tables of tides." },
    ];
    if (pathname === "/search") send("application/json", JSON.stringify({ results }));
    else if (pathname === "/tides") send("text/html", `<title>Tides</title><main><p>${FACT.repeat(9)}</p></main>`);
    else if (pathname === "/hang") server.emit("hang", response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });

  const url = `http://127.0.0.1:${server.address().port}`;
  const env = {
    WEB_SEARCH_PROVIDERS: "searxng",
    SEARXNG_URL: url,
    WEB_SEARCH_ALLOW_HOSTS: "127.0.0.1",
    WEB_SEARCH_CACHE_TTL: "0", // The tests of a file share one home.
  };
  return { server, url, env };
}
