import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { test as anywhere } from "node:test";

import { Machine } from "./support/machine.js";

const WHEEL = "wheels/websearch_suite-0.1.0-py3-none-any.whl";
const skip = process.platform === "win32" && "the stand-in programs are scripts, which Windows cannot run";
const test = (name, body) => anywhere(name, { skip }, (t) => body(new Machine(t)));
const packed = (name, body) => test(name, (machine) => (machine.write(`npm/${WHEEL}`), body(machine)));
const after = (flag, args) => args[args.indexOf(flag) + 1];

packed("arguments, streams, the working directory and the exit code pass through", async (machine) => {
  const args = ["search", `"C++" & $HOME; %PATH% 价格`, "", "--offline"];
  machine.uv({
    script: `console.log(JSON.stringify([process.argv.slice(2), process.cwd(), require("fs").readFileSync(0, "utf8")]));
      console.error("a warning");
      process.exitCode = 2;`,
  });
  const stdout = JSON.stringify([args, machine.path("repository"), "xin chào"]);
  assert.deepEqual(await machine.run(args, "xin chào"), { stdout, stderr: "a warning", code: 2 });
});

packed("the bundled wheel beats an installed command, and a later start asks no index", async (machine) => {
  machine.uv();
  machine.program("bin/websearch", "console.log('installed')");
  assert.equal((await machine.run()).stdout, "from uv");
  const [{ args, cwd }, ...others] = machine.uvRuns;
  assert.equal(after("--from", args), `./${WHEEL}`);
  assert.equal(cwd, machine.path("npm"));
  assert.ok(args.includes("--offline") && args.includes("--compile-bytecode"));
  assert.deepEqual(others, []);
});

packed("the first start reports its progress on stderr only", async (machine) => {
  machine.uv({ cached: false });
  assert.deepEqual(await machine.run(), { stdout: "from uv", stderr: "Installed 50 packages", code: 0 });
});

packed("a failed installation gives uv's reason and the next step", async (machine) => {
  machine.uv({ failure: "connection refused" });
  const { stdout, stderr, code } = await machine.run();
  assert.deepEqual([stdout, code], ["", 1]);
  assert.match(stderr, /^connection refused\n.*UV_DEFAULT_INDEX/);
});

test("a clone runs its own source", async (machine) => {
  machine.write("packages/websearch-core/pyproject.toml");
  machine.uv();
  assert.equal((await machine.run()).stdout, "from uv");
  assert.equal(after("--with-editable", machine.uvRuns[0].args), "..");
});

packed("uv is found where its installer puts it, even off PATH", async (machine) => {
  machine.uv({ at: ".local/bin/uv" });
  assert.equal((await machine.run()).stdout, "from uv");
});

packed("no program comes from the working directory, and without uv the advice is to install it", async (machine) => {
  for (const at of ["repository/uv", "repository/tools/uv", "repository/node_modules/.bin/uv"]) machine.uv({ at });
  machine.env.PATH = ["", ".", "tools", machine.path("repository/node_modules/.bin")].join(delimiter);
  const { stdout, stderr, code } = await machine.run();
  assert.deepEqual([stdout, code], ["", 1]);
  assert.match(stderr, /uv was not found.*\n.*install/);
});

packed("without uv an installed command runs, and links and shims to the launcher do not count", async (machine) => {
  const launcher = machine.path("npm/bin/websearch.js");
  machine.write("shims/websearch", `#!/bin/sh\nexec node "${launcher}" "$@"`);
  machine.write("bin/README.md");
  symlinkSync(launcher, machine.path("bin/websearch"));
  symlinkSync(process.execPath, machine.path("bin/node"));
  machine.env.PATH = ["bin", "shims", "python"].map((name) => machine.path(name)).join(delimiter);
  assert.match((await machine.run()).stderr, /^websearch runs on Python through uv/);

  machine.program("python/websearch", "console.log('installed', process.argv[2])");
  assert.deepEqual(await machine.run(["doctor"]), { stdout: "installed doctor", stderr: "", code: 0 });
});

test("a copy with neither wheel nor clone says so", async (machine) => {
  machine.uv();
  assert.match((await machine.run()).stderr, /holds no Python package/);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  packed(`${signal} reaches the command, which chooses the exit code`, async (machine) => {
    machine.uv({ script: `process.on("${signal}", () => process.exit(7)); console.log("up"); process.stdin.resume()` });
    const launcher = machine.launch();
    await once(launcher.stdout, "data");
    launcher.kill(signal);
    assert.deepEqual(await once(launcher, "close"), [7, null]);
  });
}

packed("death by a signal gives the shell's exit code for it", async (machine) => {
  machine.uv({ script: "process.kill(process.pid, 'SIGKILL')" });
  assert.equal((await machine.run()).code, 137);
});

packed("a signal during the installation ends it", async (machine) => {
  const hang = "console.error('Downloading'); setInterval(() => {}, 1000)";
  machine.program("bin/uv", `if (process.argv.includes("--offline")) process.exit(1); ${hang}`);
  const launcher = machine.launch();
  await once(launcher.stderr, "data");
  launcher.kill("SIGTERM");
  assert.deepEqual(await once(launcher, "close"), [143, null]);
});
