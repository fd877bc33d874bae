// `vite build`: bakes, and emits the files of each atlas that is imported.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Plugin } from "vite";

import type { Manifest } from "../atlas.js";
import { bake, watch, type Report } from "../index.js";
import { atlasNames, readBaked } from "./baked.js";
import { writeDeclarations } from "./declarations.js";
import { faultIn, logReport, PLUGIN_NAME, unknownAtlas } from "./messages.js";
import { fixedCode, loaded, moduleOf, nameOf, resolveImport } from "./modules.js";
import { settingsFor, type PluginOptions, type Settings } from "./settings.js";

/**
 * Triggers rebuilds for `vite build --watch`. Only the baker knows which files matter, so the baker watches them. After
 * each of its reports, this class rewrites one file that Rollup watches.
 */
class Rebuilds {
  readonly #folder = mkdtempSync(join(tmpdir(), "spritebake-"));
  readonly trigger = join(this.#folder, "reports");
  /** The latest report. It rejects if the watcher failed before its first report. */
  latest: Promise<Report>;
  hasEnded = false;
  readonly #abort = new AbortController();
  readonly #done: Promise<void>;

  constructor(settings: Settings) {
    writeFileSync(this.trigger, "0");
    const reports = watch({ ...settings, signal: this.#abort.signal });
    this.latest = reports.next().then(({ value }) => value ?? Promise.reject(new Error("the bake was stopped")));
    this.#done = this.#follow(reports);
  }

  async #follow(reports: AsyncIterable<Report>): Promise<void> {
    let count = 0;
    try {
      await this.latest;
      ++count;
      for await (const report of reports) {
        this.latest = Promise.resolve(report);
        writeFileSync(this.trigger, String(++count));
      }
    } catch {
      // The next build starts another watcher, and fails if that one does too.
      if (count > 0) await writeFile(this.trigger, "ended").catch(() => {});
    }
    this.hasEnded = true;
  }

  async stop(): Promise<void> {
    this.#abort.abort();
    await this.#done;
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

export function buildPlugin(options: PluginOptions): Plugin {
  let settings: Settings;
  let report: Report | undefined;
  let rebuilds: Rebuilds | undefined;
  return {
    name: PLUGIN_NAME,
    apply: "build",
    enforce: "pre",

    async buildStart() {
      const { root, logger } = this.environment.getTopLevelConfig();
      settings = settingsFor(options, root);
      if (this.meta.watchMode) {
        if (rebuilds?.hasEnded) await rebuilds.stop();
        if (!rebuilds || rebuilds.hasEnded) rebuilds = new Rebuilds(settings);
        this.addWatchFile(rebuilds.trigger);
      }
      const before = report;
      report = await (rebuilds?.latest ?? bake(settings));
      if (report !== before) logReport(report, before, settings, logger);
      const fault = faultIn(report, settings);
      if (fault) this.error(fault);
      if (settings.types === false) return;
      const manifests: [string, Manifest][] = [];
      for (const name of atlasNames(report)) {
        manifests.push([name, (await readBaked(join(settings.out, name))).manifest]);
      }
      writeDeclarations(settings.types, manifests, logger);
    },

    resolveId: resolveImport,

    async load(id) {
      const name = nameOf(id);
      if (name === undefined || !report) return undefined;
      const names = atlasNames(report);
      if (!names.includes(name)) this.error(unknownAtlas(name, names, settings));
      const baked = await readBaked(join(settings.out, name), { withBytes: true });
      const atlas = moduleOf(baked, (path, digest) => {
        const plainName = `${name}-${path}`.replace(/[^\w.-]+/g, "-").slice(-100);
        const reference = this.emitFile({ type: "asset", name: plainName, source: baked.bytes?.get(digest) });
        // Vite replaces this placeholder as it does for an imported image, honouring `base`, `renderBuiltUrl` and SSR.
        return `__VITE_ASSET__${reference}__`;
      });
      return loaded(fixedCode(atlas));
    },

    async closeWatcher() {
      await rebuilds?.stop();
    },
  };
}
