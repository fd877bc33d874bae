#!/usr/bin/env node
// The command: it starts the WebAssembly program, which scripts/build-npm puts beside this file.
import { createRequire } from "node:module";

interface Settings {
  arguments: string[];
  thisProgram: string;
  preRun: (program: { ENV: Record<string, string | undefined> }) => void;
  onExit: (status: number) => void;
}

// Before 20.8, Node cannot name the socket that locks a folder on Linux.
if (process.platform === "linux" && /^20\.[0-7]\./.test(process.versions.node)) {
  console.error(`spritebake: error: this is Node ${process.versions.node}, and on Linux it needs 20.8 or later`);
  process.exit(1);
}

const start = createRequire(import.meta.url)("./spritebake.cjs") as (settings: Settings) => Promise<unknown>;
await start({
  arguments: process.argv.slice(2),
  thisProgram: "spritebake",
  preRun: (program) => Object.assign(program.ENV, process.env),
  onExit: (status) => process.exit(status),
});
