// The dsh plugin: the server's `balanced` tools, and a backend that dsh's own web search can choose.

import { readFileSync } from "node:fs";

import { environmentOf } from "./environment.js";
import { Server } from "./server.js";

// A copy of the server's tool list, so that loading the plugin starts no Python. A test keeps the two equal.
const TOOLS = JSON.parse(readFileSync(new URL("tools.json", import.meta.url), "utf8"));
const TIMEOUT_MS = 300_000; // The first call may install Python. After that, the server's own deadline comes first.

export const name = "websearch";
export const inject = ["tools"];

export function apply(ctx, config) {
  const environment = async () => ({ ...(await environmentOf(ctx)), ...config?.env });
  const server = new Server(environment, [config?.command ?? []].flat());
  ctx.effect(() => () => server.close());

  for (const tool of TOOLS) {
    ctx.tools.register({
      name: `balanced_${tool.name}`,
      description: tool.description,
      parameters: tool.inputSchema,
      output: { schema: { type: "object" }, render: (_, value) => [{ type: "text", text: JSON.stringify(value) }] },
      timeoutMs: TIMEOUT_MS,
      isConcurrencySafe: () => true,
      execute: (args, { signal }) => server.call(tool.name, args, signal),
    });
  }

  ctx.inject(["web"], ({ web }) => {
    web.registerSearchProvider({
      id: name,
      available: () => true,
      async search({ query, maxResults }, signal) {
        const { results, notes } = await server.call("search", { query, max_results: maxResults }, signal);
        return { sources: results.map(asSource), truncated: false, ...(notes && { content: notes.join("\n") }) };
      },
    });
  });
}

// dsh refuses null and undefined in a result.
function asSource({ url, title, content, published_at }) {
  return { url, title, snippet: content, ...(published_at && { publishedAt: published_at }) };
}
