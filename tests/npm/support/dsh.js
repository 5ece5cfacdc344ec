// dsh's real tool registry and web service, with the plugin loaded.

import { Context } from "@deepseek-ai/cordis";
import systemPrompt from "@deepseek-ai/dsh-system-prompt";
import tools from "@deepseek-ai/dsh-tools";
import web from "@deepseek-ai/dsh-web";

import * as plugin from "../../../npm/dsh/plugin.js";

export async function loadPlugin(t, config, services = {}) {
  const ctx = new Context();
  for (const [name, service] of Object.entries(services)) ctx.provide(name, service);
  await ctx.plugin(systemPrompt);
  await ctx.plugin(tools);
  await ctx.plugin(web, { searchProvider: "websearch" });
  const fiber = await ctx.plugin(plugin, config);
  t.after(() => fiber.dispose());

  const call = (name, args, { signal } = new AbortController()) =>
    ctx.tools.execute({ callId: "call", name, arguments: args, signal });
  return { ctx, call, unload: () => fiber.dispose() };
}
