// One dev server's watcher, and the versions of the atlases that its browser pages have.
import { join } from "node:path";
import type { ViteDevServer, WebSocketClient } from "vite";

import type { AtlasModule, Manifest } from "../atlas.js";
import { watch, type Report } from "../index.js";
import { atlasNames, readBaked, stampOf, type Baked } from "./baked.js";
import { writeDeclarations } from "./declarations.js";
import { faultIn, faultOf, logReport, unknownAtlas, type Fault } from "./messages.js";
import { idOf, moduleOf } from "./modules.js";
import type { Settings } from "./settings.js";
import { patchBetween, type Version } from "./updates.js";

/** How long a file is still served once a save has replaced it, for a page that was in the middle of loading. */
const GRACE_MS = 30_000;
/** The declaration file is written after this delay, so that a browser page gets its pixels first. */
const TYPES_DELAY_MS = 100;

/** An atlas that was imported. Its files are held in memory, so that a later bake cannot change them. */
interface Live {
  baked: Baked;
  atlas: AtlasModule;
  revision: number;
}

export class Session {
  /** The prefix of every atlas file's URL. DIGEST/PATH follows it. */
  readonly prefix: string;
  readonly #server: ViteDevServer;
  readonly #settings: Settings;
  readonly #abort = new AbortController();
  /** Set while the watcher runs. */
  #watching: Promise<void> | undefined;
  #hasNewRules = false;
  /** The queue that handles reports and imports one at a time. Its first entry waits for the watcher's first report. */
  #turns: Promise<unknown> = Promise.resolve();
  #report: Report | undefined;
  #fault: Fault | undefined;
  #revisions = 0;
  readonly #live = new Map<string, Live>();
  readonly #replaced = new Set<Baked>();
  /** The atlases whose import failed. The page that imported one never started, so it needs a reload. */
  readonly #refused = new Set<string>();
  /** The atlases from which the declaration file was last written. */
  #declared = new Map<string, Baked>();
  #typesTimer: NodeJS.Timeout | undefined;

  constructor(server: ViteDevServer, settings: Settings) {
    this.#server = server;
    this.#settings = settings;
    this.prefix = `${server.config.base}@spritebake/`;
    server.ws.on("connection", (socket) => {
      this.start();
      if (this.#fault) socket.send(JSON.stringify({ type: "error", err: this.#fault }));
    });
    server.ws.on("spritebake:hello", (_: unknown, page: WebSocketClient) => {
      if (!this.#fault && this.#refused.size === 0) page.send("spritebake:mended");
    });
    server.ws.on("spritebake:has", (version: Version | undefined, page: WebSocketClient) => {
      this.#catchUp(version, page);
    });
  }

  /** Starts the watcher, unless it runs or the server has closed. */
  start(): void {
    if (this.#watching || this.#abort.signal.aborted) return;
    this.#hasNewRules = false;
    const reports = watch({ ...this.#settings, signal: this.#abort.signal });
    const fail = (error: unknown) => {
      this.#show(faultOf(`${faultOf(error).message}\n  note: reloading the page starts the watcher again`));
    };
    const first = this.#inTurn(() => reports.next().then(({ value }) => value && this.#take(value)).catch(fail));
    this.#watching = first
      .then(async () => {
        for await (const report of reports) await this.#inTurn(() => this.#take(report));
      })
      .catch(fail)
      .finally(() => {
        this.#watching = undefined;
        if (this.#hasNewRules) this.start();
      });
  }

  /**
   * Called when rules/ changes. A watcher exits if it finds no rule, so this starts a new one. The running watcher may
   * have missed this change and be about to exit, so the flag restarts it when it does.
   */
  hearOfRules(): void {
    this.#hasNewRules = true;
    this.start();
  }

  async stop(): Promise<void> {
    this.#abort.abort();
    await this.#watching;
    clearTimeout(this.#typesTimer);
  }

  /** The atlas as it was last baked without an error, or else why there is none. */
  import(name: string): Promise<Live | Fault> {
    this.start();
    return this.#inTurn(async () => {
      const names = this.#report ? atlasNames(this.#report) : [];
      const isUnknown = names.length > 0 && !names.includes(name);
      const live = this.#live.get(name);
      if (live && !isUnknown) return live;
      // An atlas that has not failed lacks its manifest only while a bake replaces it.
      if (names.includes(name) && (!this.#report?.atlases[name]?.failed || stampOf(this.#folder(name)))) {
        return this.#refresh(name);
      }
      this.#refused.add(name);
      if (isUnknown) return unknownAtlas(name, names, this.#settings);
      return this.#fault ?? faultOf("the watcher has stopped");
    });
  }

  /** The bytes of a file that an imported atlas lists with this digest, or listed before a recent save. */
  file(path: string, digest: string): Buffer | undefined {
    const all = [...Array.from(this.#live.values(), ({ baked }) => baked), ...this.#replaced];
    return all.find(({ digests }) => digests.get(path) === digest)?.bytes?.get(digest);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turns.then(work);
    this.#turns = result.catch(() => {});
    return result;
  }

  #folder(name: string): string {
    return join(this.#settings.out, name);
  }

  async #take(report: Report): Promise<void> {
    const before = this.#report;
    this.#report = report;
    const names = atlasNames(report);
    const isGood = (name: string) => names.includes(name) && !report.atlases[name]?.failed;
    let fault = faultIn(report, this.#settings);
    // Detect changes by the manifest, not by the report, since another process may have baked the atlas first.
    for (const [name, { baked }] of this.#live) {
      // An atlas whose rule is gone stays live, for the pages that have it and in case the rule comes back.
      if (!names.includes(name)) this.#invalidate(name);
      if (!isGood(name) || stampOf(this.#folder(name)) === baked.stamp) continue;
      await this.#refresh(name).catch((error: unknown) => (fault ??= faultOf(error)));
    }
    this.#show(fault);
    if ([...this.#refused].some(isGood)) {
      this.#refused.clear();
      this.#server.ws.send({ type: "full-reload" });
    }
    logReport(report, before, this.#settings, this.#server.config.logger);
    clearTimeout(this.#typesTimer);
    this.#typesTimer = setTimeout(() => void this.#inTurn(() => this.#declare(names)), TYPES_DELAY_MS);
  }

  /** Reads the atlas, and sends the pages what changed. */
  async #refresh(name: string): Promise<Live> {
    const old = this.#live.get(name);
    const baked = await readBaked(this.#folder(name), { withBytes: true, earlier: old?.baked });
    const start = (this.#server.config.server.origin ?? "") + this.prefix;
    const atlas = moduleOf(baked, (path, digest) => `${start}${digest}/${path.replace(/[^/]+/g, encodeURIComponent)}`);
    const patch = old && patchBetween(old.atlas, atlas);
    const live = { baked, atlas, revision: old && !patch ? old.revision : ++this.#revisions };
    if (old && patch) {
      this.#server.ws.send("spritebake:update", { name, from: old.revision, revision: live.revision, patch });
      this.#invalidate(name);
      this.#replaced.add(old.baked);
      setTimeout(() => this.#replaced.delete(old.baked), GRACE_MS).unref();
    }
    this.#live.set(name, live);
    return live;
  }

  /** Makes Vite load the module afresh for the next page that asks. */
  #invalidate(name: string): void {
    for (const { moduleGraph } of Object.values(this.#server.environments)) {
      const module = moduleGraph.getModuleById(idOf(name));
      if (module) moduleGraph.invalidateModule(module);
    }
  }

  #catchUp(version: Version | undefined, page: WebSocketClient): void {
    const live = version && this.#live.get(version.name);
    if (!live || live.revision === version.revision) return;
    const { name, revision: from } = version;
    page.send("spritebake:update", { name, from, revision: live.revision, patch: { value: live.atlas } });
  }

  #show(fault: Fault | undefined): void {
    const before = this.#fault;
    this.#fault = fault;
    const { ws, config } = this.#server;
    if (!fault) {
      if (before) ws.send("spritebake:mended");
      return;
    }
    if (fault.message === before?.message) return;
    config.logger.error(`${fault.message}\n${fault.frame ?? ""}`.trimEnd());
    // With no page open, `ws.send` would buffer the error for the next page, though it may be fixed by then.
    for (const page of ws.clients) page.send({ type: "error", err: fault });
  }

  async #declare(names: string[]): Promise<void> {
    const { types } = this.#settings;
    if (types === false || names.length === 0) return;
    const declared = new Map<string, Baked>();
    for (const name of names) {
      const stamp = stampOf(this.#folder(name));
      const earlier = this.#declared.get(name);
      const known = [this.#live.get(name)?.baked, earlier].find((baked) => baked?.stamp === stamp);
      const baked = stamp && (known ?? (await readBaked(this.#folder(name), { earlier }).catch(() => undefined)));
      // Leave the declaration file alone, since it may hold the names of an atlas that cannot be baked just now.
      if (!baked) return;
      declared.set(name, baked);
    }
    this.#declared = declared;
    const manifests = [...declared].map(([name, { manifest }]): [string, Manifest] => [name, manifest]);
    writeDeclarations(types, manifests, this.#server.config.logger);
  }
}
