// Reads a consistent copy of a baked atlas, even while another bake is replacing it.
//
// A bake removes the manifest before it touches any other file, and renames the new manifest in last. So if
// manifest.json is the same file before and after we read, everything that we read belongs to it.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

import type { Manifest } from "../atlas.js";
import type { Report } from "../report.js";

const RETRY_MS = 20;
const MOST_RETRIES = 250;
const IN_SCALE_FOLDER = /^[\d.]+x\/manifest\.json$/;

export interface Baked {
  /** Identifies this manifest.json, and differs for any file that replaces it. */
  stamp: string;
  manifest: Manifest;
  /** The manifests of further scales, with the keys that `AtlasModule.scales` has for them. */
  scales: [string, Manifest][];
  /** The digest of each file that a game needs, by its path in the atlas's folder. */
  digests: Map<string, string>;
  /** Those files' bytes by digest, if they were asked for. */
  bytes?: Map<string, Buffer>;
  /** Each top-level member of each manifest, with its text. */
  sections: { text: string; value: object }[];
}

interface Wanted {
  withBytes?: boolean;
  /** An earlier version of the atlas, with which the result shares what has not changed. */
  earlier?: Baked | undefined;
}

/** The atlases that have a rule. */
export function atlasNames(report: Report): string[] {
  return Object.entries(report.atlases).flatMap(([name, atlas]) => (atlas.orphaned ? [] : [name]));
}

/** Undefined if the folder has no manifest just now. */
export function stampOf(folder: string): string | undefined {
  try {
    const { ino, size, mtimeNs, birthtimeNs } = statSync(join(folder, "manifest.json"), { bigint: true });
    return [ino, size, mtimeNs, birthtimeNs].join();
  } catch {
    return undefined;
  }
}

/** The pages in every format, with their maps. */
function pageFiles(manifest: Manifest): string[] {
  return manifest.pages.flatMap((page) => [
    page.file,
    ...[page.maps, page.alternatives, ...Object.values(page.alternative_maps ?? {})].flatMap((files) =>
      Object.values(files ?? {}),
    ),
  ]);
}

/**
 * Parses a manifest one top-level member at a time. Most saves change only `files`, in a manifest that may be megabytes
 * long. So a member whose text is in `known` is not parsed again, and stays the same object. A top-level member starts
 * on a line that is indented by two spaces.
 */
function parseSections(json: string, known: Baked["sections"]): Baked["sections"] {
  const members = json.slice(json.indexOf("{") + 1, json.lastIndexOf("}")).split(/,\n(?= {2}")/);
  return members.map(
    (text) => known.find((section) => section.text === text) ?? { text, value: JSON.parse(`{${text}}`) as object },
  );
}

function readOnce(folder: string, stamp: string, { withBytes, earlier }: Wanted): Baked {
  const sections: Baked["sections"] = [];
  const parse = (path: string) => {
    const own = parseSections(readFileSync(join(folder, path), "utf8"), earlier?.sections ?? []);
    sections.push(...own);
    return Object.assign({}, ...own.map(({ value }) => value)) as Manifest;
  };
  const manifest = parse("manifest.json");
  const pages = new Set(pageFiles(manifest));
  const scales: Baked["scales"] = [];
  const paths = manifest.scale_manifests ?? Object.keys(manifest.files).filter((file) => IN_SCALE_FOLDER.test(file));
  for (const path of paths) {
    const scale = parse(path);
    const folder = path.slice(0, path.indexOf("/") + 1);
    scales.push([folder ? folder.slice(0, -1) : path, scale]);
    for (const file of pageFiles(scale)) pages.add(folder + file);
  }
  const baked: Baked = { stamp, manifest, scales, digests: new Map(), sections };
  if (withBytes) baked.bytes = new Map();
  for (const [path, { xxh128 }] of Object.entries(manifest.files)) {
    // Tilesets and loose images are always PNG files, and exports never are.
    if (!pages.has(path) && !path.endsWith(".png")) continue;
    baked.digests.set(path, xxh128);
    baked.bytes?.set(xxh128, earlier?.bytes?.get(xxh128) ?? readFileSync(join(folder, path)));
  }
  return baked;
}

export async function readBaked(folder: string, wanted: Wanted = {}): Promise<Baked> {
  for (let retries = 0; retries < MOST_RETRIES; ++retries) {
    const stamp = stampOf(folder);
    if (stamp !== undefined) {
      try {
        const baked = readOnce(folder, stamp, wanted);
        if (stampOf(folder) === stamp) return baked;
      } catch (error) {
        if (stampOf(folder) === stamp) throw error;
      }
    }
    await setTimeout(RETRY_MS);
  }
  throw new Error(`${folder}: the atlas has lost its manifest since it was baked; bake it again`);
}
