// Runs the baker in a child process, which is stopped when the caller aborts or exits.
import { spawn } from "node:child_process";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";

/** How long the baker may take to stop when it is asked to. Killing it after that loses nothing but work. */
const STOP_MS = 5000;
const MOST_STDERR_KEPT = 2000;

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
  /** Why the program could not be started. */
  error?: Error;
}

const running = new Set<Run>();

function stopAll(): void {
  for (const run of running) void run.stop();
}

export class Run {
  /** The lines of the process's standard output. */
  readonly lines: AsyncIterable<string>;
  /** Settles once the process is gone, and never rejects. */
  readonly ended: Promise<Ending>;
  readonly #name: string;
  readonly #child;
  #stderr = "";
  #isStopping = false;

  /** With no `program`, it runs this package's command. `abort` stops it. */
  constructor(words: string[], program: string | undefined, abort: AbortSignal | undefined) {
    this.#name = program ?? "spritebake";
    // The command stops when its IPC channel closes, and so also when this process is killed.
    const child = (this.#child =
      program === undefined
        ? spawn(process.execPath, [fileURLToPath(new URL("cli.js", import.meta.url)), ...words], {
            stdio: ["ignore", "pipe", "pipe", "ipc"],
            windowsHide: true,
          })
        : spawn(program, words, { stdio: ["ignore", "pipe", "pipe"], windowsHide: true }));
    const { stdout, stderr } = child;
    if (!stdout || !stderr) {
      child.on("error", () => {});
      throw new Error(`cannot start ${this.#name}: this process has too many open files`);
    }
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-MOST_STDERR_KEPT);
    });
    // Node's readline would also end a line at U+2028, which a file's name may hold.
    const lines = (this.lines = new Readable({ objectMode: true, read() {} }));
    let unfinished = "";
    stdout.setEncoding("utf8").on("data", (text: string) => {
      const parts = (unfinished + text).split("\n");
      unfinished = parts.pop() ?? "";
      for (const line of parts) lines.push(line);
    });
    const stop = () => void this.stop();
    this.ended = new Promise<Ending>((resolve) => {
      child.on("error", (error) => {
        if (child.pid === undefined) resolve({ status: null, signal: null, error });
      });
      // "close" may never fire if we have closed the IPC channel, or if `program` is a script whose child lives on.
      child.once("exit", (status, signal) => {
        if (this.#isStopping || signal === "SIGKILL") resolve({ status, signal });
      });
      child.once("close", (status, signal) => resolve({ status, signal }));
    }).finally(() => {
      stdout.removeAllListeners("data").destroy();
      lines.push(null);
      stderr.destroy();
      running.delete(this);
      if (running.size === 0) process.off("exit", stopAll);
      abort?.removeEventListener("abort", stop);
    });
    if (running.size === 0) process.on("exit", stopAll);
    running.add(this);
    abort?.addEventListener("abort", stop);
  }

  /** Asks the process to stop, if it still runs, and waits until it is gone. */
  async stop(): Promise<void> {
    const child = this.#child;
    let timer;
    if (!this.#isStopping && child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
      this.#isStopping = true;
      // Windows has no signal that a process can catch.
      if (process.platform === "win32" && child.connected) child.disconnect();
      else child.kill("SIGTERM");
      timer = setTimeout(() => child.kill("SIGKILL"), STOP_MS);
    }
    await this.ended;
    clearTimeout(timer);
  }

  /** The error for a run that ended with no report, or in a way that its report does not explain. */
  failure({ status, signal, error }: Ending): Error {
    if (error) {
      const remedy = 'the option "program" names the native program; leave it out to use the one in this package';
      return new Error(`cannot start ${this.#name}: ${error.message}\n  note: ${remedy}`, { cause: error });
    }
    const how = signal ? `was stopped by ${signal}` : `ended unexpectedly, with exit status ${status}`;
    return new Error(`${this.#name} ${how}\n${this.#stderr}`.trimEnd());
  }
}
