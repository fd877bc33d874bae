// The ids and the code of the modules `spritebake:NAME`.
import type { AtlasModule } from "../atlas.js";
import type { Baked } from "./baked.js";

export const IMPORT_PREFIX = "spritebake:";
const ID_PREFIX = "\0spritebake:";

const hex = (character: string) => character.charCodeAt(0).toString(16).padStart(4, "0");

/**
 * An atlas's module id. Vite interprets "?", "#", "%" and endings such as ".css", so the id escapes everything but
 * letters, digits, "_" and "-".
 */
export function idOf(name: string): string {
  return ID_PREFIX + name.replace(/[^\w-]/g, (character) => `~${hex(character)}`);
}

/** The module id for an import specifier, or undefined if the specifier names no atlas. */
export function resolveImport(source: string): string | undefined {
  return source.startsWith(IMPORT_PREFIX) ? idOf(source.slice(IMPORT_PREFIX.length)) : undefined;
}

/** The atlas's name, if the id is one of ours. */
export function nameOf(id: string): string | undefined {
  if (!id.startsWith(ID_PREFIX)) return undefined;
  return id.slice(ID_PREFIX.length).replace(/~(\w{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** JSON, with escapes for what a later tool might take for code: `__VITE_ASSET__`, `import.meta`, `</script>`. */
function inertJson(value: unknown): string {
  return JSON.stringify(value).replace(/[<\u2028\u2029]|_(?=_)|\.(?=meta|env)/g, (found) => `\\u${hex(found)}`);
}

/** An expression for the value. JSON.parse is quicker than a large literal, and keeps a key named `__proto__`. */
export function expression(value: unknown): string {
  return `JSON.parse(${JSON.stringify(inertJson(value))})`;
}

/** Builds the module that a game imports. `address` returns a file's URL. */
export function moduleOf(baked: Baked, address: (path: string, digest: string) => string): AtlasModule {
  const urls = Object.fromEntries([...baked.digests].map(([path, digest]) => [path, address(path, digest)]));
  const { manifest, scales } = baked;
  return scales.length > 0 ? { manifest, urls, scales: Object.fromEntries(scales) } : { manifest, urls };
}

/**
 * The code of a module without hot updates. Each URL is a separate string literal, which Vite may replace with code.
 */
export function fixedCode(atlas: AtlasModule): string {
  const { urls, ...manifests } = atlas;
  return [
    `const addresses = ${JSON.stringify(Object.values(urls))};`,
    `const urls = Object.fromEntries(${expression(Object.keys(urls))}.map((path, i) => [path, addresses[i]]));`,
    `export default { ...${expression(manifests)}, urls };`,
  ].join("\n");
}

/** The result of a `load` hook. The empty source map spares Vite from making one for a large manifest. */
export function loaded(code: string) {
  return { code, map: { mappings: "" as const } };
}
