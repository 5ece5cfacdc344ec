// A user's machine in a temporary folder: a copy of the npm package, and a PATH that holds only what a test puts there.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";

export class Machine {
  constructor(t) {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), "web search é-")));
    t.after(() => rmSync(this.root, { recursive: true }));
    cpSync(new URL("../../../npm", import.meta.url), this.path("npm"), { recursive: true });
    rmSync(this.path("npm/wheels"), { recursive: true, force: true });
    this.write("repository/README.md");
    this.env = { HOME: this.root, PATH: this.path("bin") };
  }

  path(name) {
    return join(this.root, name);
  }

  write(name, content = "") {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content, { mode: 0o755 });
  }

  program(name, script) {
    this.write(name, `#!${process.execPath}\n${script}`);
  }

  /** A uv that notes each run. Unless it fails with `failure`, its environment has a `websearch` that runs `script`. */
  uv({ script = "console.log('from uv')", cached = true, failure, at = "bin/uv" } = {}) {
    this.program("environment/websearch", script);
    const [log, folder] = [this.path("uv.log"), this.path("environment")].map((path) => JSON.stringify(path));
    this.program(
      at,
      `const args = process.argv.slice(2);
      require("fs").appendFileSync(${log}, JSON.stringify({ args, cwd: process.cwd() }) + "\\n");
      const failure = !${cached} && args.includes("--offline") ? "not in the cache" : ${JSON.stringify(failure)};
      console.error(failure ?? (${cached} ? "" : "Installed 50 packages"));
      failure ? process.exit(1) : console.log(JSON.stringify(${folder}));`,
    );
  }

  get uvRuns() {
    return readFileSync(this.path("uv.log"), "utf8").trim().split("\n").map(JSON.parse);
  }

  launch(...args) {
    const options = { cwd: this.path("repository"), env: this.env };
    return spawn(process.execPath, [this.path("npm/bin/websearch.js"), ...args], options);
  }

  async run(args = [], input = "") {
    const child = this.launch(...args);
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { stdout: stdout.trim(), stderr: stderr.trim(), code };
  }
}
