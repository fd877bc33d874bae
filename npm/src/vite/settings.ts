// The plug-in's options, and the places that they lead to.
import { existsSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Relative paths start from Vite's root. */
export interface PluginOptions {
  /** The folder that holds `rules/`. The default is Vite's root. */
  project?: string | undefined;
  /** The atlases to bake. With none, all are baked. */
  names?: readonly string[] | undefined;
  /** Where atlases are written. The default is `out` in the project. */
  out?: string | undefined;
  /** The default is `.spritebake` in the project. */
  cache?: string | undefined;
  /** A warning fails its atlas. */
  strict?: boolean | undefined;
  /** Looks for saves twice a second, as network drives and WSL need. */
  poll?: boolean | undefined;
  /** The path or the name of a native spritebake, to run in place of the one in this package. */
  program?: string | undefined;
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

export function settingsFor(options: PluginOptions, root: string): Settings {
  const { program, types = true } = options;
  const project = resolve(root, options.project ?? ".");
  const sources = existsSync(join(root, "src")) ? "src" : ".";
  return {
    ...options,
    project,
    out: resolve(root, options.out ?? join(project, "out")),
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
