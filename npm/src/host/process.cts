// Ctrl-C and the standard streams. These run on Node's main thread.
import fs from "node:fs";
import type { Memory, Pointer } from "./memory.cjs";
import { codeOf, isWindows, sleep } from "./paths.cjs";

const signals = ["SIGINT", "SIGTERM"] as const;
const windowsInterrupted = 0xc000013a;
/** The exit status that a shell reports for a program that wrote to a closed pipe. */
const brokenPipe = 141;

/**
 * Returns Node's stream if the descriptor is a terminal, and undefined for a file or a pipe. Only that stream can write
 * Unicode to a Windows console.
 */
function terminalOf(stream: number): NodeJS.WriteStream | undefined {
  if (!fs.fstatSync(stream).isCharacterDevice()) return undefined;
  const terminal = stream === 1 ? process.stdout : process.stderr;
  return terminal.isTTY ? terminal : undefined;
}

/** Returns false if the bytes cannot be written. */
export function print(stream: number, bytes: Uint8Array): boolean {
  const terminal = terminalOf(stream);
  if (terminal) terminal.write(Buffer.from(bytes));
  for (let done = 0; !terminal && done < bytes.length; ) {
    try {
      done += fs.writeSync(stream, bytes, done);
    } catch (error) {
      if (codeOf(error) === "EPIPE") process.exit(brokenPipe);
      if (codeOf(error) !== "EAGAIN") return false;
      sleep(1);
    }
  }
  return true;
}

export function processCalls(memory: Memory) {
  let news: Int32Array | undefined;
  let caught: NodeJS.Signals = "SIGTERM";

  function wake(): void {
    if (news === undefined) return;
    Atomics.add(news, 0, 1);
    Atomics.notify(news, 0);
  }

  function catchInterrupts(flag: Pointer, counter: Pointer): void {
    news = memory.words(counter, 1);
    const interrupt = (signal: NodeJS.Signals): void => {
      caught = signal;
      Atomics.store(memory.bytes(flag, 1), 0, 1);
      wake();
    };
    // With no listener left, a second signal ends the process.
    for (const signal of signals) process.once(signal, interrupt);
    // A parent with an IPC channel stops us by closing the channel, since Windows has no signal that we could catch.
    if (process.send === undefined) return;
    process.once("disconnect", () => interrupt("SIGTERM"));
    if (!process.connected) interrupt("SIGTERM");
  }

  function exitInterrupted(): void {
    if (isWindows) process.exit(windowsInterrupted);
    process.removeAllListeners(caught);
    process.kill(process.pid, caught);
    // A container's first process (PID 1) is not killed by the signal, so exit explicitly.
    process.exit(caught === "SIGINT" ? 130 : 143);
  }

  function terminalColumns(): number {
    const terminal = process.env.TERM === "dumb" ? undefined : terminalOf(2);
    return terminal === undefined ? 0 : terminal.columns || 80;
  }

  return { wake, calls: { catchInterrupts, exitInterrupted, terminalColumns } };
}
