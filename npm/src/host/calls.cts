// The functions that the WebAssembly program imports. Each of the program's threads loads this file, through
// pipeline/platform/node/imports.js.
import os from "node:os";
import { getSystemErrorMap } from "node:util";
import { isMainThread, Worker, type WorkerOptions } from "node:worker_threads";
import { leaveLoopsAlone } from "./compiling.cjs";
import { fileCalls } from "./files.cjs";
import { lockCalls } from "./locks.cjs";
import { Memory, type Pointer } from "./memory.cjs";
import { print, processCalls } from "./process.cjs";
import { programCalls } from "./programs.cjs";
import { watchCalls } from "./watches.cjs";

/** A host call returns a number or bytes. Returning nothing counts as 0. */
type Call = (a: number, b: number, c: number, d: number) => number | Uint8Array | void;
type Import = (reply: Pointer, a: number, b: number, c: number, d: number) => number;

/**
 * The cap on the default thread count; `-j` can ask for more. Each thread is a separate Node instance, which takes time
 * to start and uses about 10 MB.
 */
const mostThreads = 8;
/** EIO, as WebAssembly's C library numbers it. */
const outputFailed = 29;

/** A thread of the program. */
class Thread extends Worker {
  constructor(file: string, options: WorkerOptions) {
    // One thread may close a file that another opened, and all print through the main thread.
    const sharing = { trackUnmanagedFds: false, stdout: true, stderr: true };
    super(file, { ...options, ...sharing, resourceLimits: { stackSizeMb: 16 } });
  }
}

/**
 * Formats a system error as Node's error code, a space and the reason. Any other exception is a bug, and is rethrown.
 */
function describe(error: unknown): string {
  const { errno, code } = error as NodeJS.ErrnoException;
  if (errno === undefined) throw error;
  // Node has no name for a full quota.
  if (-errno === os.constants.errno.EDQUOT) return "EDQUOT disk quota exceeded";
  return getSystemErrorMap().get(errno)?.join(" ") ?? `${code} system error ${-errno}`;
}

export function connect(getMemory: () => WebAssembly.Memory, allocate: (size: number) => Pointer) {
  Object.assign(globalThis, { Worker: Thread });
  const memory = new Memory(getMemory, allocate);
  let plain: Record<string, Call> = {
    ...fileCalls(memory),
    ...programCalls(memory),
    wait: (counter, seen, milliseconds) => void Atomics.wait(memory.words(counter, 1), 0, seen, milliseconds),
  };
  if (isMainThread) {
    const { wake, calls } = processCalls(memory);
    plain = { ...plain, ...calls, ...lockCalls(memory), ...watchCalls(memory, wake) };
  } else {
    leaveLoopsAlone();
  }

  const asImport = (call: Call): Import => (reply, a, b, c, d) => {
    try {
      const result = call(a, b, c, d) ?? 0;
      return typeof result === "number" ? result : memory.reply(reply, result) ? 0 : -1;
    } catch (error) {
      memory.reply(reply, Buffer.from(describe(error)));
      return -1;
    }
  };

  return {
    calls: Object.fromEntries(Object.entries(plain).map(([name, call]) => [name, asImport(call)])),
    threadCount: () => Math.min(os.availableParallelism(), mostThreads),
    /** WASI's fd_write. */
    print(stream: number, pieces: Pointer, count: number, written: Pointer): number {
      const words = memory.words(pieces, 2 * count);
      const bytes = Buffer.concat(
        Array.from({ length: count }, (_, i) => memory.bytes(words[2 * i] ?? 0, words[2 * i + 1] ?? 0)),
      );
      memory.words(written, 1)[0] = bytes.length;
      return print(stream, bytes) ? 0 : outputFailed;
    },
  };
}
