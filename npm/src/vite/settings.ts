// The plug-in's options, and how they resolve to absolute paths.
import { existsSync, readFileSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";

import type { Options } from "../index.js";

/** Relative paths start from Vite's root, which is also the default of `project`. */
export interface PluginOptions extends Omit<Options, "signal"> {
  /** The declaration file to write, or false for none. The default is `spritebake-env.d.ts`, in `src` if it exists. */
  types?: string | boolean | undefined;
}

/** The options, with absolute paths. */
export interface Settings extends PluginOptions {
  project: string;
  out: string;
  cache: string;
  types: string | false;
}

/** The output folder that spritebake.json names. That file may have comments, and the baker reports its mistakes. */
function savedOut(project: string): string {
  const file = join(project, "spritebake.json");
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const strings: string[] = text.match(/"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*"|\/\/.*|\/\*[^]*?\*\//gi) ?? [];
  const words = strings.filter((word) => word.startsWith('"'));
  const value = words.includes('"out"') ? words[words.indexOf('"out"') + 1] : undefined;
  return value === undefined ? "out" : (JSON.parse(value) as string).replaceAll("\\", "/");
}

export function settingsFor(options: PluginOptions, root: string): Settings {
  const { program, types = true } = options;
  const project = resolve(root, options.project ?? ".");
  const sources = existsSync(join(root, "src")) ? "src" : ".";
  return {
    ...options,
    project,
    out: resolve(root, options.out ?? resolve(project, savedOut(project))),
    cache: resolve(root, options.cache ?? join(project, ".spritebake")),
    // A bare name is looked for on the PATH.
    program: program === undefined || basename(program) === program ? program : resolve(root, program),
    types: types !== false && resolve(root, types === true ? join(sources, "spritebake-env.d.ts") : types),
  };
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
