// Runs another program from the PATH, with no shell.
import { spawnSync } from "node:child_process";
import type { Memory, Pointer } from "./memory.cjs";
import { codeOf } from "./paths.cjs";

/** The values of `ProgramResult::End`. */
const [succeeded, failed, timedOut, notFound] = [0, 1, 2, 3];
const mostOutput = 2 ** 30;

export function programCalls(memory: Memory) {
  function runProgram(command: Pointer, input: Pointer, inputSize: number, seconds: number): Uint8Array {
    const [name = "", ...words] = JSON.parse(memory.text(command).toString()) as string[];
    // Windows would look in the current folder before the PATH.
    process.env.NoDefaultCurrentDirectoryInExePath = "1";
    const done = spawnSync(name, words, {
      input: Buffer.from(memory.bytes(input, inputSize)),
      timeout: 1000 * seconds, killSignal: "SIGKILL", maxBuffer: mostOutput, windowsHide: true,
    });
    const fault = done.error === undefined ? "" : codeOf(done.error);
    if (fault === "ENOENT" || fault === "EACCES") return Buffer.from([notFound, 0, 0, 0, 0]);
    if (done.error !== undefined && done.pid === 0) throw done.error;
    const head = Buffer.alloc(5, fault === "ETIMEDOUT" ? timedOut : done.status === 0 ? succeeded : failed);
    head.writeUInt32LE(done.stdout.length, 1);
    return Buffer.concat([head, done.stdout, done.stderr]);
  }

  return { runProgram };
}
