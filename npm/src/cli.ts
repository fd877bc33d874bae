#!/usr/bin/env node
// The command: it starts the WebAssembly program, which scripts/build-npm puts beside this file.
import { createRequire } from "node:module";

interface Settings {
  arguments: string[];
  thisProgram: string;
  instantiateWasm: (
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ) => void;
  preRun: (program: { ENV: Record<string, string | undefined> }) => void;
  onExit: (status: number) => void;
}

// On Linux, a folder is locked with an abstract socket. Node cannot bind that socket's name before version 20.8.
if (process.platform === "linux" && /^20\.[0-7]\./.test(process.versions.node)) {
  console.error(`spritebake: error: this is Node ${process.versions.node}, and on Linux it needs 20.8 or later`);
  process.exit(1);
}

const load = createRequire(import.meta.url);
const { compile } = load("./host/compiling.cjs") as typeof import("./host/compiling.cjs");
const module = compile(load.resolve("./spritebake.wasm"));
const start = load("./spritebake.cjs") as (settings: Settings) => Promise<unknown>;
await start({
  arguments: process.argv.slice(2),
  thisProgram: "spritebake",
  instantiateWasm: (imports, done) => done(new WebAssembly.Instance(module, imports), module),
  preRun: (program) => Object.assign(program.ENV, process.env),
  onExit: (status) => process.exit(status),
});
