// `bake` and `watch`, for scripts.
import type { Report } from "./report.js";
import { Run } from "./run.js";

export type { AtlasModule, Frame, Manifest, Maps, Page, Sprite, Tileset } from "./atlas.js";
export type { AtlasReport, Diagnostic, Report } from "./report.js";

/** Relative paths start from the current folder, as on the command line. */
export interface Options {
  /** The folder that holds `rules/`. The default is the current one. */
  project?: string | undefined;
  /** Atlases, by the name of their rule. With none, all are baked. */
  names?: readonly string[] | undefined;
  /** Where atlases are written. The default is what spritebake.json says, or `out` in the project. */
  out?: string | undefined;
  /** The default is `.spritebake` in the project. */
  cache?: string | undefined;
  /** A warning fails its atlas. */
  strict?: boolean | undefined;
  /** Only for `watch`: polls for changes twice a second. Network drives and WSL need this. */
  poll?: boolean | undefined;
  /** The path or the name of a native spritebake, to run in place of the one in this package. */
  program?: string | undefined;
  /** Stops the work. The next bake resumes from what was finished. */
  signal?: AbortSignal | undefined;
}

function start(command: "bake" | "watch", options: Options): Run {
  const { project, out, cache, names = [] } = options;
  // Spreading a string would make a name of each letter.
  if (typeof names === "string") throw new TypeError('the option "names" takes a list of names');
  const words = [command, "--json"];
  for (const [flag, path] of [["-C", project], ["--out", out], ["--cache", cache]] as const) {
    if (path !== undefined) words.push(flag, path);
  }
  if (options.strict) words.push("--strict");
  if (options.poll && command === "watch") words.push("--poll");
  if (names.length > 0) words.push("--", ...names);
  return new Run(words, options.program, options.signal);
}

function parseReport(text: string): Report | undefined {
  try {
    const report = JSON.parse(text) as Partial<Report>;
    return report.result && report.atlases && report.diagnostics ? (report as Report) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Brings atlases up to date, and gives the report of `spritebake bake --json`. Bad rules or art give a report whose
 * `result` is "error". It rejects only if it is aborted, or if the baker cannot be started or crashes.
 */
export async function bake(options: Options = {}): Promise<Report> {
  options.signal?.throwIfAborted();
  const run = start("bake", options);
  let text = "";
  for await (const line of run.lines) text += line;
  const ending = await run.ended;
  options.signal?.throwIfAborted();
  const report = parseReport(text);
  if (!report || ending.status !== (report.result === "ok" ? 0 : 1)) throw run.failure(ending);
  return report;
}

/**
 * Bakes, and bakes again after every save, until it is aborted or the loop is left. Each report describes the whole
 * project. If there is no rule to follow, one report says so and the loop ends.
 */
export async function* watch(options: Options = {}): AsyncGenerator<Report, void, undefined> {
  const { signal } = options;
  if (signal?.aborted) return;
  const run = start("watch", options);
  try {
    let last: Report | undefined;
    for await (const line of run.lines) {
      if (signal?.aborted) return;
      last = parseReport(line);
      if (last) yield last;
    }
    const ending = await run.ended;
    // Ctrl-C also reaches the baker, which may exit before this process has handled the signal.
    if (signal?.aborted || ending.signal === "SIGINT" || ending.status === 130) return;
    if (ending.status !== 1 || last?.result !== "error") throw run.failure(ending);
  } finally {
    await run.stop();
  }
}
