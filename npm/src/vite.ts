// The Vite plug-in. It makes each atlas a module, `spritebake:NAME`.
import type { Plugin } from "vite";

import { buildPlugin } from "./vite/build.js";
import { devPlugin } from "./vite/dev.js";
import { PLUGIN_NAME } from "./vite/messages.js";
import type { PluginOptions } from "./vite/settings.js";

export type { PluginOptions };

/**
 * Checks Vite's version. package.json allows any version, so that an old Vite does not block installing the command.
 */
const versionCheck: Plugin = {
  name: PLUGIN_NAME,
  configResolved(config) {
    if ("environments" in config) return;
    throw new Error("spritebake/vite needs Vite 6 or later\n  note: `npm install --save-dev vite@latest` upgrades it");
  },
};

/** Bakes before a build, and watches under `vite dev`. */
export default function spritebake(options: PluginOptions = {}): Plugin[] {
  return [versionCheck, buildPlugin(options), devPlugin(options)];
}
