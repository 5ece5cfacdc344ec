// One server process, and the little of MCP that calling its tools takes.

import { spawn } from "node:child_process";
import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { locate } from "../locate.js";

const { name, version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name, version } };
const SERVE = ["serve", "--toolset", "balanced"];
const LOG_CHARS = 1500;
const GRACE_MS = 2000; // dsh allows 5 s for unloading.

export class Connection {
  #ending = new AbortController();
  #waiting = new Map();
  #lastId = 0;
  #log = "";
  #child;
  #exited;
  #ready;

  /** Starts the server. `command` is a program and its first arguments, to use instead of the launcher's choice. */
  constructor(env, command) {
    setMaxListeners(0, this.#ending.signal); // Every call in flight listens.
    this.#ready = this.#start(env, command).catch((error) => this.#end(`could not start: ${error.message}`));
  }

  get ended() {
    return this.#ending.signal.aborted;
  }

  /** The tool's JSON reply. Throws if the tool fails, the server ends or `signal` aborts. */
  async call(tool, args, signal) {
    await this.#wait(this.#ready, signal); // Cancelling a call leaves a slow first start running for the next one.
    const { content, isError } = await this.#request("tools/call", { name: tool, arguments: args }, signal);
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }

  async close() {
    this.#end("was stopped.");
    this.#child?.stdin.end();
    const overdue = setTimeout(() => this.#child?.kill("SIGKILL"), GRACE_MS);
    await this.#exited;
    clearTimeout(overdue);
  }

  async #start(given, [program, ...args] = []) {
    const { signal } = this.#ending;
    const log = (message) => (this.#log = (this.#log + message).slice(-LOG_CHARS));
    const { file, env } = program ? { file: program, env: given } : await locate({ env: given, log, signal });
    signal.throwIfAborted();

    this.#log = "";
    const child = (this.#child = spawn(file, [...args, ...SERVE], { env, windowsHide: true }));
    this.#exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    child.on("error", (error) => this.#end(`could not start: ${error.message}`));
    child.on("close", (code, kill) => this.#end(`ended (${kill ?? `exit code ${code}`}). The next call restarts it.`));
    child.stdin.on("error", () => {}); // A broken pipe is reported by "close", which knows more.
    child.stderr.setEncoding("utf8").on("data", log);
    createInterface({ input: child.stdout }).on("line", (line) => this.#receive(line));

    await this.#request("initialize", HELLO);
    this.#send({ method: "notifications/initialized" });
  }

  async #request(method, params, signal) {
    const id = ++this.#lastId;
    const answered = new Promise((resolve) => this.#waiting.set(id, resolve));
    try {
      this.#send({ id, method, params });
      const { result, error } = await this.#wait(answered, signal);
      if (error) throw new Error(error.message);
      return result;
    } finally {
      this.#waiting.delete(id);
      if (signal?.aborted) this.#send({ method: "notifications/cancelled", params: { requestId: id } });
    }
  }

  #send(message) {
    // The server cannot parse half of a surrogate pair, and would refuse the whole call.
    const whole = (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value);
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message }, whole)}\n`);
  }

  #receive(line) {
    try {
      const message = JSON.parse(line);
      if (!message.method) this.#waiting.get(message.id)?.(message);
    } catch {
      // A wrapper script's chatter. Throwing here would take dsh down.
    }
  }

  /** The value of `promise`, unless the server ends or `signal` aborts first. */
  async #wait(promise, signal) {
    const signals = [this.#ending.signal, signal].filter(Boolean);
    let abort;
    const aborted = new Promise((_, reject) => (abort = (event) => reject(event.target.reason)));
    try {
      for (const each of signals) {
        each.throwIfAborted();
        each.addEventListener("abort", abort);
      }
      return await Promise.race([aborted, promise]);
    } finally {
      for (const each of signals) each.removeEventListener("abort", abort);
    }
  }

  #end(what) {
    this.#ending.abort(new Error(`The websearch server ${what}\n${this.#log}`.trim()));
  }
}
