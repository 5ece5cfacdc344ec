// The real Python server, as the TypeScript SDK and dsh see it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { loadPlugin } from "./support/dsh.js";
import { FACT, serveSite } from "./support/site.js";

const { PYTHON } = process.env;
const WEBSEARCH = ["-m", "websearch_cli"];
assert.ok(PYTHON, "Run this file through pytest, which names the interpreter and gives it an empty home.");

async function connect(t, transport) {
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error); // Such as a line on stdout that is not JSON-RPC.
  await client.connect(transport);
  t.after(() => client.close());
  return { client, errors };
}

const overStdio = (env, ...args) =>
  new StdioClientTransport({ command: PYTHON, args: [...WEBSEARCH, ...args], env: { ...process.env, ...env } });

async function overHttp(t, env) {
  const token = "a-token-for-this-test";
  const server = spawn(PYTHON, [...WEBSEARCH, "serve", "--http", "--port", "0"], {
    env: { ...process.env, ...env, WEB_SEARCH_HTTP_TOKEN: token },
  });
  t.after(() => server.kill());
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  for await (const line of createInterface({ input: server.stderr })) {
    const [url] = line.match(/http:\S+\/mcp/) ?? [];
    if (url) return new StreamableHTTPClientTransport(new URL(url), { requestInit });
  }
  assert.fail("The server ended without giving its address.");
}

for (const [name, transport] of Object.entries({ stdio: (_, env) => overStdio(env), HTTP: overHttp })) {
  test(`the TypeScript SDK lists and calls the tools over ${name}`, async (t) => {
    const site = await serveSite(t);
    const { client, errors } = await connect(t, await transport(t, site.env));
    const call = (tool, args) => client.callTool({ name: tool, arguments: args });

    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name), ["web_search", "fetch_page", "web_research", "search_stats"]);
    assert.ok(tools.every((tool) => tool.annotations.readOnlyHint));
    assert.ok((await call("web_search", { query: "tides", count: "2" })).content[0].text.includes(FACT));
    assert.ok((await call("fetch_page", { url: `${site.url}/tides` })).content[0].text.includes(FACT));

    const missing = await call("fetch_page", { url: `${site.url}/missing` });
    assert.ok(missing.isError);
    assert.match(missing.content[0].text, /404/);

    const steps = [];
    const research = { name: "web_research", arguments: { query: "what tides follow" } };
    const { content } = await client.callTool(research, undefined, { onprogress: (step) => steps.push(step) });
    assert.match(content[0].text, /Tides follow the Moon/);
    assert.notDeepEqual(steps, []);
    assert.deepEqual(errors, []);
  });
}

test("npm/dsh/tools.json is the server's balanced toolset (UPDATE_TOOLS=1 rewrites it)", async (t) => {
  const { client } = await connect(t, overStdio({}, "serve", "--toolset", "balanced"));
  const { tools } = await client.listTools();
  const served = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const copy = new URL("../../npm/dsh/tools.json", import.meta.url);
  if (process.env.UPDATE_TOOLS) writeFileSync(copy, `${JSON.stringify(served, null, 2)}\n`);
  assert.deepEqual(JSON.parse(readFileSync(copy, "utf8")), served);
});

test("in dsh", async (t) => {
  const site = await serveSite(t);
  const { ctx, call } = await loadPlugin(t, { command: [PYTHON, ...WEBSEARCH], env: site.env });

  await t.test("balanced_search gives the model JSON", async () => {
    const { value, content } = await call("balanced_search", { query: "tides \ud83c", max_results: "1" });
    assert.deepEqual([value.provider, value.count, value.results[0].content], ["searxng", 1, FACT]);
    assert.deepEqual(JSON.parse(content[0].text), value);
  });

  await t.test("balanced_fetch reads a page and says where it was cut", async () => {
    const { value } = await call("balanced_fetch", { url: `${site.url}/tides`, max_chars: 200 });
    assert.ok(value.result.content.includes(FACT));
    assert.ok(value.next_offset > 0);
  });

  await t.test("a failure is an error", async () => {
    const { isError, content } = await call("balanced_fetch", { url: `${site.url}/missing` });
    assert.ok(isError);
    assert.match(content[0].text, /404/);
  });

  await t.test("dsh's own search can use it", async () => {
    assert.deepEqual((await ctx.web.search({ query: "tides", maxResults: 8 })).sources, [
      { url: `${site.url}/tides`, title: "Tides", snippet: FACT, publishedAt: "2026-03-04" },
      { url: `${site.url}/tables`, title: "Tides by the hour", snippet: "Tables of tides." },
    ]);
  });

  await t.test("cancelling a call closes its download", { timeout: 10_000 }, async () => {
    const controller = new AbortController();
    const reply = call("balanced_fetch", { url: `${site.url}/hang` }, controller);
    const [response] = await once(site.server, "hang");
    controller.abort();
    await once(response, "close");
    assert.ok((await reply).isError);
  });
});
