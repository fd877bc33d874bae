// Converts the program's paths for Node's functions. Also has the small helpers that the host calls share.
import fs from "node:fs";
import { win32 } from "node:path";
import type { Memory, Pointer } from "./memory.cjs";

export const isWindows = process.platform === "win32";

/** Windows has Unicode names. Elsewhere a name is any bytes, and only a Buffer keeps those. */
export type Path = string | Buffer;

export function pathAt(memory: Memory, at: Pointer): Path {
  const bytes = memory.text(at);
  if (!isWindows) return bytes;
  const whole = win32.resolve(bytes.toString());
  // A root keeps its short form. Node strips the last backslash from a root in the namespaced form, and the path then
  // names the drive instead of its top folder.
  if (whole === win32.dirname(whole)) return whole;
  // The namespaced form has no limit of 260 characters. Any colon after the drive letter's would name an alternate data
  // stream of another file. We replace it with "|", which no name may contain, so that Windows refuses the path.
  const path = win32.toNamespacedPath(whole);
  const rootLength = "\\\\?\\C:".length;
  return path.slice(0, rootLength) + path.slice(rootLength).replaceAll(":", "|");
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

function numberFor(path: Path): bigint {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few bakes need it, and it is slow to load
  const { createHash } = require("node:crypto") as typeof import("node:crypto");
  return createHash("sha256").update(path.toString().toLowerCase()).digest().readBigUInt64LE();
}

/** Returns undefined if the path does not exist. */
export function statOf(path: Path, follows: boolean): fs.BigIntStats | undefined {
  try {
    const stat = (follows ? fs.statSync : fs.lstatSync)(path, { bigint: true, throwIfNoEntry: false });
    // Some network drives give every file the inode number 0 or -1. Use a hash of the path instead.
    if (isWindows && stat && (stat.ino === 0n || BigInt.asIntN(64, stat.ino) === -1n)) stat.ino = numberFor(path);
    return stat;
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function isSameFile(one: fs.BigIntStats, other: fs.BigIntStats | undefined): boolean {
  return one.dev === other?.dev && one.ino === other.ino;
}

/** Blocks this thread. Used before retrying a call that failed temporarily. */
export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
