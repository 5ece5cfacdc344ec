// An MCP server that describes itself in each reply, and misbehaves as the query asks.

import { createInterface } from "node:readline";

const held = [];
const reply = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
const describe = (id) => {
  const text = JSON.stringify({ pid: process.pid, env: process.env, held: held.length });
  reply(id, { content: [{ type: "text", text }] });
};

console.log("a line that is not JSON");
process.on("SIGUSR2", () => held.forEach(describe));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const query = params?.arguments?.query;
  if (method === "initialize") {
    if (!process.env.NEVER_READY) reply(id, {});
  } else if (query === "crash") {
    process.stderr.write("out of memory", () => process.exit(3));
  } else if (query === "hold") {
    held.push(id);
  } else if (method === "tools/call") {
    if (query === "never exit") setInterval(() => {}, 1000);
    describe(id);
  }
}
