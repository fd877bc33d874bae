// The host calls for files. Each thread makes these calls directly, since a bake reads thousands of small files.
import fs from "node:fs";
import os from "node:os";
import { join, win32 } from "node:path";
import type { Memory, Pointer } from "./memory.cjs";
import { codeOf, isSameFile, isWindows, type Path, pathAt, sleep, statOf } from "./paths.cjs";

/** The numbers of `FileKind` in base/file_stat.hpp. `openModes` follows `OpenMode` in platform/disk.hpp. */
const kinds = { file: 1, folder: 2, link: 3, other: 4 };
const { O_RDONLY, O_RDWR, O_WRONLY, O_CREAT, O_EXCL, O_NONBLOCK = 0, O_NOFOLLOW = 0 } = fs.constants;
const openModes = [O_RDONLY | O_NONBLOCK, O_WRONLY | O_CREAT | O_EXCL, O_RDWR | O_CREAT | O_NOFOLLOW];
/** libuv's UV_FS_O_EXLOCK on Windows, where it opens a file only if no other program has it open. */
const unshared = 0x10000000;
const patienceMs = 2000;

/**
 * On Windows, a game or a virus scanner that has a file open keeps us from replacing or even reading it, so this tries
 * again for a while. Node reports that as EBUSY, or as EPERM where a file is replaced, removed or about to go.
 */
function patiently<T>(attempt: () => T): T {
  if (!isWindows) return attempt();
  const deadline = Date.now() + patienceMs;
  for (let pause = 1; ; pause = Math.min(2 * pause, 100)) {
    try {
      return attempt();
    } catch (error) {
      if (!["EBUSY", "EPERM"].includes(codeOf(error)) || Date.now() >= deadline) throw error;
      sleep(pause);
    }
  }
}

/** Returns 1, or 0 if `attempt` fails with one of the codes. */
function unless(codes: string[], attempt: () => void): number {
  try {
    attempt();
    return 1;
  } catch (error) {
    if (codes.includes(codeOf(error))) return 0;
    throw error;
  }
}

/** Syncs a file. EINVAL is ignored, because some file systems do not support syncing. */
function sync(file: number): number {
  return unless(["EINVAL"], () => fs.fsyncSync(file));
}

/** Prepares `to` for a rename. Unlike other systems, Windows cannot rename over a read-only file or an empty folder. */
function makeReplaceable(from: Path, to: Path): void {
  const old = statOf(to, false);
  if (old === undefined || isSameFile(old, statOf(from, false))) return;
  if (old.isFile() && (old.mode & 0o200n) === 0n) fs.chmodSync(to, 0o666);
  if (old.isDirectory() && statOf(from, false)?.isDirectory()) fs.rmdirSync(to);
}

export function fileCalls(memory: Memory) {
  const path = (at: Pointer): Path => pathAt(memory, at);

  function putStat(out: Pointer, stat: fs.BigIntStats | undefined): number {
    if (stat === undefined) return 0;
    const type = Number(stat.mode) & fs.constants.S_IFMT;
    const { S_IFREG, S_IFDIR, S_IFLNK } = fs.constants;
    const kind = type === S_IFREG ? "file" : type === S_IFDIR ? "folder" : type === S_IFLNK ? "link" : "other";
    // On Windows, some versions of Node give different device numbers from stat and fstat. Keep the low 32 bits.
    const volume = isWindows ? stat.dev & 0xffffffffn : stat.dev;
    memory.longs(out, 6).set([BigInt(kinds[kind]), stat.size, volume, stat.ino, stat.mtimeNs, stat.ctimeNs]);
    return 0;
  }

  return {
    isWindows: () => Number(isWindows),
    stat: (at: Pointer, follows: number, out: Pointer) => putStat(out, statOf(path(at), follows !== 0)),
    statFile: (file: number, out: Pointer) => putStat(out, fs.fstatSync(file, { bigint: true })),
    readLink(at: Pointer): number | Buffer {
      // Check with lstat first. Most paths are not links, and an exception from readlink is far slower than a stat.
      return statOf(path(at), false)?.isSymbolicLink() ? fs.readlinkSync(path(at), "buffer") : -1;
    },
    absolute(at: Pointer): Buffer {
      const given = memory.text(at);
      if (isWindows) return Buffer.from(win32.resolve(given.toString()));
      if (given.toString().startsWith("/")) return given;
      return Buffer.concat([Buffer.from(join(process.cwd(), "/")), given]);
    },
    realPath: (at: Pointer) => fs.realpathSync.native(path(at), "buffer"),
    list(at: Pointer): Buffer {
      // Some network drives list entries without their types. Node then stats each entry, and needs its name as bytes.
      const entries = fs.readdirSync(path(at), { withFileTypes: true, encoding: "buffer" }).map((entry) => {
        const kind = entry.isFile() ? kinds.file : entry.isDirectory() ? kinds.folder : kinds.other;
        // Latin-1 has a character for each byte, so it keeps any name.
        return `${String.fromCharCode(kind)}${entry.name.toString("latin1")}\0`;
      });
      return Buffer.from(entries.join(""), "latin1");
    },
    open: (at: Pointer, mode: number) => patiently(() => fs.openSync(path(at), openModes[mode] ?? O_RDONLY)),
    openScratch(): number {
      const name = join(os.tmpdir(), `spritebake-${process.pid}-${Math.random().toString(36).slice(2)}`);
      const file = fs.openSync(name, O_RDWR | O_CREAT | O_EXCL, 0o600);
      // Node opens files so that even Windows lets them be removed while they are open.
      fs.unlinkSync(name);
      return file;
    },
    read: (file: number, at: Pointer, size: number, offset: number) =>
      fs.readSync(file, memory.bytes(at, size), 0, size, offset),
    write: (file: number, at: Pointer, size: number, offset: number) =>
      fs.writeSync(file, memory.bytes(at, size), 0, size, offset),
    truncate: (file: number, size: number) => fs.ftruncateSync(file, size),
    sync,
    close: (file: number) => fs.closeSync(file),
    waitUntilClosed: (at: Pointer) =>
      statOf(path(at), false)?.isFile() ? patiently(() => fs.closeSync(fs.openSync(path(at), unshared))) : 0,
    rename(from: Pointer, to: Pointer): void {
      if (isWindows) makeReplaceable(path(from), path(to));
      patiently(() => fs.renameSync(path(from), path(to)));
    },
    remove: (at: Pointer) => unless(["ENOENT"], () => patiently(() => fs.unlinkSync(path(at)))),
    makeFolder: (at: Pointer) => unless(["EEXIST"], () => patiently(() => fs.mkdirSync(path(at)))),
    removeFolder(at: Pointer): number {
      // On Windows, rmdir would remove a junction even if its target is not empty.
      if (!statOf(path(at), false)?.isDirectory()) return 0;
      fs.rmdirSync(path(at));
      return 1;
    },
    syncFolder(at: Pointer): void {
      // Windows can sync only a handle that is open for writing, and Node cannot open a folder that way.
      if (isWindows) return;
      const folder = fs.openSync(path(at), O_RDONLY);
      try {
        sync(folder);
      } finally {
        fs.closeSync(folder);
      }
    },
    setDate: (at: Pointer, seconds: number) => fs.utimesSync(path(at), fs.statSync(path(at)).atime, seconds),
  };
}
