// Watches folders. Events are queued here until the program takes them.
import fs from "node:fs";
import { basename } from "node:path";
import type { Memory, Pointer } from "./memory.cjs";
import { codeOf, isWindows, type Path, pathAt, statOf } from "./paths.cjs";

/** The numbers of the event types in platform/notifier.hpp. */
const types = { arrived: 1, removed: 2, changed: 5, overflow: 7 };
const inotifyLimits: Partial<Record<string, string>> = { ENOSPC: "watches", EMFILE: "instances" };

function realPathOf(path: Path): Path {
  try {
    return isWindows ? fs.realpathSync.native(path) : fs.realpathSync.native(path, "buffer");
  } catch {
    // realpath fails on some virtual drives.
    return path;
  }
}

/** `wake` tells the program that there are events. */
export function watchCalls(memory: Memory, wake: () => void) {
  const watchers = new Map<number, { watcher: fs.FSWatcher; identity: string }>();
  const byIdentity = new Map<string, number>();
  let events: string[] = [];
  let last = 0;

  /** Queues an event. `name` is in Latin-1, which has a character for each byte. */
  function add(id: number, type: number, name: string): void {
    events.push(`${id}\0${type}\0${name}\0`);
    wake();
  }

  function unwatch(id: number): void {
    const { watcher, identity = "" } = watchers.get(id) ?? {};
    watcher?.close();
    watchers.delete(id);
    byIdentity.delete(identity);
  }

  /**
   * Drops a watch whose folder may be gone, since another folder may reuse its inode number. The event makes the
   * program ask for a new watch.
   */
  function lose(id: number): void {
    unwatch(id);
    add(id, types.arrived, "");
  }

  function exists(path: Path): boolean {
    try {
      return statOf(path, false) !== undefined;
    } catch {
      return false;
    }
  }

  function hear(id: number, folder: Buffer, event: string, name: string | null): void {
    if (name === null) return add(id, types.overflow, "");
    if (event === "rename") {
      const path = Buffer.concat([folder, Buffer.from((isWindows ? "\\" : "/") + name, "latin1")]);
      add(id, exists(path) ? types.arrived : types.removed, name);
      // An event about the folder itself comes under its own name, or on Windows under its whole path.
      if (name === basename(folder.toString("latin1")) || (isWindows && name.includes("\\"))) lose(id);
    }
    // Node does not say when a writer is done.
    add(id, types.changed, name);
  }

  function watch(at: Pointer): number | Buffer {
    const path = pathAt(memory, at);
    const folder = Buffer.from(path);
    try {
      const stat = statOf(path, true);
      if (!stat?.isDirectory()) return 0;
      // A watch on macOS follows a path, so a folder that has moved needs a new one.
      const realPath = realPathOf(path);
      const identity = `${stat.dev} ${stat.ino} ${realPath.toString("latin1")}`;
      const known = byIdentity.get(identity);
      if (known !== undefined) return known;
      const id = ++last;
      // On Windows, some versions of Node crash if the path holds a short name, such as RUNNER~1.
      const watcher = fs.watch(isWindows ? realPath : path, "latin1", (event, name) => hear(id, folder, event, name));
      watcher.on("error", () => lose(id));
      watchers.set(id, { watcher, identity });
      byIdentity.set(identity, id);
      return id;
    } catch (error) {
      if (["ENOENT", "EACCES", "EPERM", "ELOOP"].includes(codeOf(error))) return 0;
      const limit = process.platform === "linux" ? inotifyLimits[codeOf(error)] : undefined;
      if (limit !== undefined) return Buffer.from(limit);
      throw error;
    }
  }

  function takeEvents(): Buffer {
    const taken = Buffer.from(events.join(""), "latin1");
    events = [];
    return taken;
  }

  return { watch, unwatch, takeEvents };
}
