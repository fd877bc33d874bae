// Locks on folders. Node has no flock, so on each system we take some other resource that is released when the process
// ends and leaves no file behind. The native program takes the same resource, so the two wait for each other.
import fs from "node:fs";
import type { Memory, Pointer } from "./memory.cjs";
import { codeOf, isSameFile, isWindows, type Path, pathAt, statOf } from "./paths.cjs";

/** The functions that release a lock's resources, in the order in which they are called. */
type Held = (() => void)[];

/** On macOS and the BSDs this makes `open` take the file's flock. */
const O_EXLOCK = 0x20;
/** Versions of Node differ in how they pad a socket's name that is shorter than this. */
const socketNameLength = 108;

/** Takes a name that only one process can hold: a named pipe on Windows, or an abstract socket on Linux. */
function takeName(folder: fs.BigIntStats, held: Held): boolean {
  const volume = BigInt.asUintN(isWindows ? 32 : 64, folder.dev);
  const name = `spritebake-${volume.toString(16)}-${BigInt.asUintN(64, folder.ino).toString(16)}`;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only the main thread spends time on loading it
  const { createServer } = require("node:net") as typeof import("node:net");
  const server = createServer((visitor) => visitor.destroy());
  // `listen` succeeds or fails synchronously, but the error event with the reason comes later.
  server.on("error", (error) => {
    if (codeOf(error) === "EADDRINUSE") return;
    process.stderr.write(`spritebake: error: cannot lock a folder: ${codeOf(error)}\n`);
    process.exit(1);
  });
  server.listen(isWindows ? `\\\\.\\pipe\\${name}` : `\0${name}`.padEnd(socketNameLength, "."));
  if (server.listening) held.unshift(() => server.close());
  return server.listening;
}

function take(path: Path, held: Held): boolean {
  let folder = statOf(path, true);
  if (folder === undefined) return false;
  const goesByName = isWindows || process.platform === "linux" || process.platform === "android";
  if (!isWindows) {
    // Keep the folder open, so that no other folder can reuse its inode number.
    const open = fs.openSync(path, goesByName ? fs.constants.O_RDONLY : O_EXLOCK | fs.constants.O_NONBLOCK);
    held.push(() => fs.closeSync(open));
    folder = fs.fstatSync(open, { bigint: true });
  }
  // The last holder may have removed the folder.
  return (!goesByName || takeName(folder, held)) && isSameFile(folder, statOf(path, true));
}

export function lockCalls(memory: Memory) {
  const locks = new Map<number, Held>();
  let last = 0;

  function unlock(lock: number): void {
    for (const release of locks.get(lock) ?? []) release();
    locks.delete(lock);
  }

  function lock(at: Pointer): number {
    const held: Held = [];
    locks.set(++last, held);
    try {
      if (take(pathAt(memory, at), held)) return last;
    } catch (error) {
      unlock(last);
      if (codeOf(error) !== "EAGAIN") throw error;
    }
    unlock(last);
    return 0;
  }

  return { lock, unlock };
}
