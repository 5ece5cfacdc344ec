// Keeps one server running: it starts at the first call, and again after it ends or its keys change.

import { isDeepStrictEqual } from "node:util";

import { Connection } from "./connection.js";

export class Server {
  #calls = new Map(); // How many calls each open connection has in flight.
  #current;
  #env;
  #closed = false;

  /** `environment()` gives the variables that the server should have now. */
  constructor(environment, command) {
    this.environment = environment;
    this.command = command;
  }

  async call(tool, args, signal) {
    const env = await this.environment();
    if (this.#closed) throw new Error("The websearch plugin was unloaded.");
    if (!this.#current || this.#current.ended || !isDeepStrictEqual(env, this.#env)) {
      this.#current = new Connection(env, this.command);
      this.#env = env;
    }
    const connection = this.#current;
    this.#count(connection, +1);
    try {
      return await connection.call(tool, args, signal);
    } finally {
      this.#count(connection, -1);
    }
  }

  async close() {
    this.#closed = true;
    await Promise.all([...this.#calls.keys()].map((connection) => connection.close()));
  }

  /** A replaced connection finishes its calls before it is closed. */
  #count(changed, change) {
    this.#calls.set(changed, (this.#calls.get(changed) ?? 0) + change);
    for (const [connection, calls] of this.#calls) {
      if (connection !== this.#current && calls === 0) connection.close().then(() => this.#calls.delete(connection));
    }
  }
}
