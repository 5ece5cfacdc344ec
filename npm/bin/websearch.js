#!/usr/bin/env node
// Runs the Python `websearch` command in this process's place: same arguments, streams, signals and exit code.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";

import { locate, WINDOWS } from "../locate.js";

const killedBy = (signal) => 128 + constants.signals[signal];
const interruption = new AbortController();
let child;

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    // A console gives Ctrl-C to the child too. A second one would cut its clean-up short.
    const delivered = signal === "SIGINT" && (WINDOWS || isatty(0));
    if (!child) interruption.abort(signal);
    else if (!delivered) child.kill(WINDOWS ? "SIGTERM" : signal);
  });
}

try {
  const log = (message) => process.stderr.write(message);
  const { file, env } = await locate({ env: process.env, log, signal: interruption.signal });
  child = spawn(file, process.argv.slice(2), { env, stdio: "inherit", signal: interruption.signal });
  const [code, signal] = await once(child, "exit");
  process.exitCode = code ?? killedBy(signal);
} catch (error) {
  const { aborted, reason } = interruption.signal;
  if (!aborted) console.error(error.message);
  process.exitCode = aborted ? killedBy(reason) : 1;
}
