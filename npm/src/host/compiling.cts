// Compiles the WebAssembly program. With V8's default flags, Node 20 spends a third of a cold bake on compiling.
import fs from "node:fs";
import v8 from "node:v8";

/** Sets V8 flags, but only in Node 20. Flags change between V8 versions, and ours were measured in that one. */
function setFlags(flags: string): void {
  if (process.versions.node.startsWith("20.")) v8.setFlagsFromString(flags);
}

/** Compiles the module lazily: V8 validates a function at its first call, and optimises it only after a long run. */
export function compile(file: string): WebAssembly.Module {
  setFlags("--wasm-tiering-budget=30000000 --wasm-lazy-validation");
  const module = new WebAssembly.Module(fs.readFileSync(file));
  // Restore the defaults, because a thread starts more slowly under any flags but those that Node was built with.
  setFlags("--wasm-tiering-budget=1800000 --no-wasm-lazy-validation");
  return module;
}

/**
 * Turns off V8's loop unrolling and peeling, since Clang has already unrolled the loops that gain from it. Call this
 * once the thread has started.
 */
export function leaveLoopsAlone(): void {
  setFlags("--no-wasm-loop-unrolling --no-wasm-loop-peeling");
}
