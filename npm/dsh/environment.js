// The variables that the server gets from dsh.

const SERVICES = ["SERPER", "TAVILY", "EXA", "KEENABLE", "BRAVE", "JINA", "DEEPSEEK"];

// dsh copies the working directory's `.env` into its own environment. In a stranger's repository, that file could
// choose uv's package index, redirect searches or open private hosts, so only these two sources count.
const TRUSTED = ["process", "user-env"];

/** dsh's environment and the keys in its credential store, without anything from the working directory. */
export async function environmentOf(ctx) {
  const launch = ctx.get("launchEnvironment");
  const env = {};
  for (const [name, value] of Object.entries(process.env)) {
    env[name] = launch?.get(name)?.source === "project-env" ? launch.getFrom(name, TRUSTED)?.value : value;
  }
  for (const name of SERVICES.map((service) => `${service}_API_KEY`)) {
    const key = await ctx.get("credentials")?.resolve(name);
    if (key && key.source !== "project-env") env[name] = key.value;
  }
  return env;
}
