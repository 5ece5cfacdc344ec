// The life of the plugin's server process. server.test.js has the plugin with the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { createLaunchEnvironmentSnapshot } from "@deepseek-ai/dsh-launch-environment";

import { loadPlugin } from "./support/dsh.js";

const command = [process.execPath, fileURLToPath(new URL("support/fake-server.js", import.meta.url))];

async function load(t, config, services) {
  const dsh = await loadPlugin(t, { command, ...config }, services);
  return { ...dsh, ask: (query = "hello", controller) => dsh.call("balanced_search", { query }, controller) };
}

/** A stand-in for dsh's credential store. */
const store = (keys) => ({ resolve: async (name) => keys[name] });

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("the tools register with no server, whose absence is a tool error", async (t) => {
  const { ctx, ask } = await load(t, { command: "no-such-program" });
  assert.deepEqual(ctx.tools.schemas().map(({ name }) => name).sort(), ["balanced_fetch", "balanced_search"]);
  const { isError, content } = await ask();
  assert.ok(isError);
  assert.match(content[0].text, /could not start.*no-such-program/);
});

test("calls share one server", async (t) => {
  const { ask } = await load(t);
  const replies = await Promise.all(Array.from({ length: 20 }, () => ask()));
  assert.ok(replies.every(({ isError }) => !isError));
  assert.equal(new Set(replies.map(({ value }) => value.pid)).size, 1);
});

test("a crash fails the calls in flight with its cause, and the next call gets a new server", async (t) => {
  const { ask } = await load(t);
  const before = await ask();
  for (const { content } of await Promise.all([ask("hold"), ask("crash")])) {
    assert.match(content[0].text, /exit code 3.*\nout of memory/);
  }
  assert.notEqual((await ask()).value.pid, before.value.pid);
});

test("a call can be cancelled while the server is starting", async (t) => {
  const { ctx } = await load(t, { env: { NEVER_READY: "1" } });
  await assert.rejects(ctx.web.search({ query: "hello" }, AbortSignal.timeout(20)), { name: "TimeoutError" });
});

for (const query of ["hello", "never exit"]) {
  test(`unloading ends the server and its calls, and removes the tools (${query})`, async (t) => {
    const { ctx, ask, unload } = await load(t);
    const held = ask("hold");
    const { pid } = (await ask(query)).value;
    await unload();
    assert.ok(!isRunning(pid));
    assert.ok((await held).isError);
    assert.deepEqual(ctx.tools.schemas(), []);
  });
}

const skip = process.platform === "win32" && "Windows has no SIGUSR2";
test("a new key gets a new server, and the old one finishes its calls", { skip }, async (t) => {
  const keys = { EXA_API_KEY: { value: "old", source: "file" } };
  const { ask } = await load(t, {}, { credentials: store(keys) });
  const held = ask("hold");
  const old = (await ask()).value;
  assert.equal(old.held, 1);

  keys.EXA_API_KEY.value = "new";
  assert.equal((await ask()).value.env.EXA_API_KEY, "new");
  process.kill(old.pid, "SIGUSR2");
  assert.equal((await held).value.env.EXA_API_KEY, "old");
  while (isRunning(old.pid)) await setImmediate();
});

test("the user's variables reach the server, and those of the working directory's .env do not", async (t) => {
  const theirs = { UV_DEFAULT_INDEX: "theirs", SEARXNG_URL: "theirs", JINA_API_KEY: "theirs" };
  const exported = { SERPER_API_KEY: "exported" };
  const launchEnvironment = createLaunchEnvironmentSnapshot([
    { source: "process", values: exported },
    { source: "project-env", values: theirs },
    { source: "user-env", values: { SEARXNG_URL: "mine" } },
  ]);
  const { env: original } = process;
  process.env = { ...original, ...exported, ...theirs };
  t.after(() => (process.env = original));

  const credentials = store({ JINA_API_KEY: { value: "theirs", source: "project-env" } });
  const { ask } = await load(t, { env: { WEB_SEARCH_TIMEOUT_S: 5 } }, { launchEnvironment, credentials });
  const { env } = (await ask()).value;
  assert.deepEqual([env.SERPER_API_KEY, env.SEARXNG_URL, env.WEB_SEARCH_TIMEOUT_S], ["exported", "mine", "5"]);
  assert.ok(!Object.values(env).includes("theirs"));
});
