// Writes the declaration file that turns the names of sprites and animations into TypeScript union types.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Logger } from "vite";

import type { Manifest } from "../atlas.js";
import { faultOf } from "./messages.js";
import { IMPORT_PREFIX } from "./modules.js";

/** A file that starts with this is ours to replace. */
const MARK = "// Written by spritebake/vite.";
const HEADER = `${MARK} Edits are lost. Commit it, so that tsc works before the first bake.\n/* eslint-disable */\n`;

/** Makes a string literal. U+2028 and U+2029 are escaped, because TypeScript treats them as line ends. */
function literal(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/** Caches the union for each table of a manifest. After most saves, the tables are still the same objects. */
const unions = new WeakMap<object, string>();

function union(byName: object): string {
  const text = unions.get(byName) ?? Object.keys(byName).map((name) => `\n    | ${literal(name)}`).join("");
  unions.set(byName, text);
  return text || " never";
}

function declare([name, manifest]: [string, Manifest]): string {
  return `
declare module ${literal(IMPORT_PREFIX + name)} {
  export type SpriteName =${union(manifest.sprites)};
  export type AnimationName =${union(manifest.animations)};
  const atlas: import("spritebake/atlas").AtlasModule<SpriteName, AnimationName>;
  export default atlas;
}
`;
}

/** Writes the file if its text changes. A game runs without it, so a failure is only a warning. */
export function writeDeclarations(file: string, manifests: [string, Manifest][], logger: Logger): void {
  const text = HEADER + manifests.map(declare).join("");
  try {
    // Git may have changed the file's line ends, and a full disk may have left it empty.
    const old = existsSync(file) ? readFileSync(file, "utf8").replaceAll("\r\n", "\n") : "";
    if (old === text) return;
    if (old !== "" && !old.startsWith(MARK)) throw new Error("spritebake did not write this file, and leaves it alone");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    logger.warnOnce(
      `${file}: warning: the atlases' types are not written: ${faultOf(error).message}\n` +
        '  note: name another file with the option "types", or set that to false',
    );
  }
}
