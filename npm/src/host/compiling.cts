// Compiling the program. Left to itself, Node 20 spends a third of a cold bake on that.
import fs from "node:fs";
import v8 from "node:v8";

/** Flags come and go with V8's versions, and these were measured in Node 20's. */
function setFlags(flags: string): void {
  if (process.versions.node.startsWith("20.")) v8.setFlagsFromString(flags);
}

/** Each function is then checked when it is first called, and optimised only once it has run for long. */
export function compile(file: string): WebAssembly.Module {
  setFlags("--wasm-tiering-budget=30000000 --wasm-lazy-validation");
  const module = new WebAssembly.Module(fs.readFileSync(file));
  // A thread starts more slowly under any flags but those that Node was built with.
  setFlags("--wasm-tiering-budget=1800000 --no-wasm-lazy-validation");
  return module;
}

/** For a thread that has started. Clang has unrolled the loops that gain from it. */
export function leaveLoopsAlone(): void {
  setFlags("--no-wasm-loop-unrolling --no-wasm-loop-peeling");
}
