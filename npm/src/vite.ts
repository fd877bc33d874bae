// The Vite plug-in. It makes each atlas a module, `spritebake:NAME`.
import type { Plugin } from "vite";

import { buildPlugin } from "./vite/build.js";
import { devPlugin } from "./vite/dev.js";
import type { PluginOptions } from "./vite/settings.js";

export type { PluginOptions };

/** Bakes before a build, and watches under `vite dev`. */
export default function spritebake(options: PluginOptions = {}): Plugin[] {
  return [buildPlugin(options), devPlugin(options)];
}
