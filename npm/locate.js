// Finds the Python `websearch` command. The working directory may be a stranger's repository, so nothing comes from it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const WINDOWS = process.platform === "win32";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const SUFFIX = WINDOWS ? ".exe" : "";
const PRINT_SCRIPTS_FOLDER = "import json, sysconfig; print(json.dumps(sysconfig.get_path('scripts')))";
const INSTALL_UV = `websearch runs on Python through uv, and uv was not found. Install it, then try again:
  ${{ darwin: "brew install uv", win32: "winget install astral-sh.uv" }[process.platform] ?? "pipx install uv"}
Other ways: https://docs.astral.sh/uv/getting-started/installation/`;

/**
 * This package's own version of the command, installed by uv on first use, or else one that is on PATH.
 *
 * @param {object} options `env` is the command's environment, `log` gets uv's messages, and `signal` stops uv.
 * @returns {Promise<{file: string, env: object}>} What to spawn, and with which environment.
 */
export async function locate({ env, log, signal }) {
  const source = ownSource();
  const [uv] = onPath("uv");
  if (source && uv) return { file: await install(uv, source, { env, log, signal }), env };

  // A `websearch` on PATH may be this launcher again, behind any kind of shim. It then passes over those already tried.
  const tried = env.WEB_SEARCH_LAUNCHER_TRIED?.split(delimiter) ?? [];
  const file = onPath("websearch").find((found) => !tried.includes(found));
  if (file) return { file, env: { ...env, WEB_SEARCH_LAUNCHER_TRIED: [...tried, file].join(delimiter) } };
  throw new Error(source ? INSTALL_UV : `${HERE} holds no Python package. Install the tarball made by npm pack.`);
}

/** uv's arguments for the bundled wheel or the surrounding clone. Both are paths: no index is asked for our names. */
function ownSource() {
  const wheels = join(HERE, "wheels");
  const wheel = existsSync(wheels) && readdirSync(wheels).find((name) => name.endsWith(".whl"));
  if (wheel) return ["--from", `./wheels/${wheel}`];
  return existsSync(join(HERE, "../packages/websearch-core")) ? ["--with-editable", ".."] : undefined;
}

/** Has uv make an environment in its cache, and gives the path of the command there. */
async function install(uv, source, { env, log, signal }) {
  async function scriptsFolder(flags, report) {
    // Unlike `uv run`, `uv tool run` ignores projects and virtual environments, yet obeys the user's own mirror.
    const args = ["tool", "run", "--isolated", "--compile-bytecode", ...flags, ...source];
    const child = spawn(uv, [...args, "python", "-I", "-c", PRINT_SCRIPTS_FOLDER], {
      cwd: HERE,
      env: { UV_PYTHON: ">=3.11", ...env, UV_NO_CACHE: "false" },
      stdio: ["ignore", "pipe", "pipe"],
      signal,
      windowsHide: true,
    });
    child.stderr.setEncoding("utf8").on("data", report);
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    return code === 0 ? JSON.parse(output.trim().split("\n").at(-1)) : undefined;
  }

  // The cache alone comes first, so that only the first start waits for an index.
  const folder = (await scriptsFolder(["--offline"], () => {})) ?? (await scriptsFolder([], log));
  if (folder) return join(folder, `websearch${SUFFIX}`);
  throw new Error("uv could not install websearch. The first start needs a Python package index, or UV_DEFAULT_INDEX.");
}

/** Every program called `name`, best first. */
function onPath(name) {
  // uv installs itself in ~/.local/bin, which desktop apps leave off PATH. npx puts the project's own programs on it.
  return [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local", "bin")]
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"))
    .map((folder) => join(folder, name + SUFFIX))
    .filter(isProgram);
}

function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
