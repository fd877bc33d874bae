// What the loaders for PixiJS and Phaser share: choosing a scale and a page format, fetching the pages, and following
// the saves under `vite dev`. An engine only decodes pages and shows them.
import type { AtlasModule, Manifest, Page, Sprite } from "./atlas.js";

export type Format = "png" | "webp" | "bc7" | "astc";

export interface LoadOptions {
  /**
   * The number of canvas pixels per art pixel. The loader takes the smallest scale that is at least this, or else the
   * largest. Sprites have the art's size in the game at every scale.
   */
  resolution?: number;
  /** The page formats to try first, in this order. After them come the lossless formats, and then the lossy ones. */
  formats?: readonly Format[];
  /** How pages are sampled. By default it is the engine's setting. */
  filter?: "nearest" | "linear";
  /** Called under `vite dev` each time that a save has been applied to the game. */
  onUpdate?: () => void;
}

/** Says why the device or the engine cannot draw a format correctly. The loader then tries the next format. */
export class Unsupported extends Error {}

/** How the pages of one format are stored. */
export interface Storage {
  format: Format;
  premultiplied: boolean;
}

/** The engine's part in loading. `Picture` is its decoded form of a page. */
export interface Decoder<Picture> {
  /** The companion map that the engine draws with, if any. */
  map?: string;
  /** Throws Unsupported if the format can be ruled out before any page is fetched. */
  check(storage: Storage, manifest: Manifest): void;
  /** Decodes a page or a map. Throws Unsupported if the file's contents rule the format out. */
  decode(file: Blob, storage: Storage, isMap: boolean): Promise<Picture>;
}

/** One version of an atlas, at the chosen scale. An unchanged page keeps its picture object from the last version. */
export interface Loaded<Picture> extends Storage {
  manifest: Manifest;
  scale: number;
  pages: { picture: Picture; map: Picture | undefined }[];
}

export const isBlockFormat = (format: Format): format is "bc7" | "astc" => format === "bc7" || format === "astc";

/** Looks up an own property. A plain lookup would find an inherited one for a sprite named "constructor". */
export function entry<Value>(table: Partial<Record<string, Value>> | undefined, name: string): Value | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

/** The blank sprite that a game shows in place of one that a save has removed. */
export const blankOfSize = (size: Sprite["size"]): Sprite => ({ w: 0, h: 0, offset: [0, 0], size });

const scaleOf = (manifest: Manifest) => manifest.scale ?? 1;

function chooseScale(atlas: AtlasModule, resolution: number): { folder: string; manifest: Manifest } {
  let best = { folder: "", manifest: atlas.manifest };
  for (const [key, manifest] of Object.entries(atlas.scales ?? {})) {
    const [scale, bestScale] = [scaleOf(manifest), scaleOf(best.manifest)];
    const isBetter = bestScale < resolution ? scale > bestScale : scale >= resolution && scale < bestScale;
    if (isBetter) best = { folder: key.endsWith(".json") ? "" : `${key}/`, manifest };
  }
  return best;
}

function formatOfFile(file: string): Format {
  if (file.endsWith(".webp")) return "webp";
  if (file.endsWith(".png")) return "png";
  return file.endsWith(".astc.ktx") ? "astc" : "bc7";
}

/** The atlas's formats, the best first. */
function rankFormats(manifest: Manifest, wanted: readonly Format[]): Storage[] {
  const [page] = manifest.pages;
  const first = page ? formatOfFile(page.file) : "png";
  // Only the first format can be known to be lossless WebP. If it were lossy, the sprites would have digests.
  const isExactWebp = first === "webp" && !Object.values(manifest.sprites).some((sprite) => sprite.digest);
  const lossless: Format[] = isExactWebp ? ["webp", "png"] : ["png"];
  return [...new Set<Format>([...wanted, ...lossless, first, "webp", "bc7", "astc"])]
    .filter((format) => format === first || entry(page?.alternatives, format))
    .map((format) => {
      const listed = format === first ? undefined : manifest.premultiplied_alternatives?.includes(format);
      return { format, premultiplied: listed ?? manifest.premultiply ?? false };
    });
}

function filesOf(page: Page, format: Format, map: string | undefined): [string, string | undefined] {
  const alternative = page.alternatives?.[format];
  const maps = alternative === undefined ? page.maps : page.alternative_maps?.[format];
  return [alternative ?? page.file, map === undefined ? undefined : maps?.[map]];
}

async function fetchPicture<Picture>(url: string, decode: (file: Blob) => Promise<Picture>): Promise<Picture> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    return await decode(await response.blob());
  } catch (cause) {
    if (cause instanceof Unsupported) throw cause;
    throw new Error(`spritebake: cannot load ${url}: ${(cause as Error).message}`, { cause });
  }
}

/** Loads one version of an atlas after another, and fetches only the files that the last version did not have. */
class PageLoader<Picture> {
  /**
   * The decoded pictures, keyed by URL and decoding options. Promises rejected with Unsupported are kept too, so that
   * such a file is not fetched again.
   */
  #pictures = new Map<string, Promise<Picture>>();

  constructor(
    readonly decoder: Decoder<Picture>,
    readonly resolution: number,
    readonly formats: readonly Format[],
  ) {}

  async load(atlas: AtlasModule): Promise<Loaded<Picture>> {
    const { folder, manifest } = chooseScale(atlas, this.resolution);
    const used = new Map<string, Promise<Picture>>();
    const picture = (file: string, storage: Storage, isMap: boolean) => {
      const url = atlas.urls[folder + file];
      if (url === undefined) throw new Error(`spritebake: the atlas's urls lack ${folder}${file}`);
      const key = `${url} ${storage.premultiplied} ${isMap}`;
      const promise = this.#pictures.get(key) ?? fetchPicture(url, (blob) => this.decoder.decode(blob, storage, isMap));
      used.set(key, promise);
      return promise;
    };

    const refusals: string[] = [];
    for (const storage of rankFormats(manifest, this.formats)) {
      try {
        this.decoder.check(storage, manifest);
        const pages = await Promise.all(manifest.pages.map(async (page) => {
          const [file, mapFile] = filesOf(page, storage.format, this.decoder.map);
          const [own, map] = await Promise.all([
            picture(file, storage, false),
            mapFile === undefined ? undefined : picture(mapFile, storage, true),
          ]);
          return { picture: own, map };
        }));
        this.#pictures = used;
        return { ...storage, manifest, scale: scaleOf(manifest), pages };
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
        refusals.push(`${storage.format}: ${error.message}`);
      }
    }
    throw new Error(`spritebake: no format of the atlas can be drawn here (${refusals.join("; ")}); ` +
      'add "png" to "image" in its rule');
  }
}

/**
 * Calls `show` with the loaded atlas. Under `vite dev` it does so again for each later version, until `signal` aborts.
 * The promise settles with the first call. Versions come in order, and one is skipped if a newer one arrives while it
 * waits.
 */
export function follow<Picture>(
  atlas: AtlasModule,
  decoder: Decoder<Picture>,
  options: LoadOptions & { resolution: number; signal: AbortSignal },
  show: (loaded: Loaded<Picture>) => void,
): Promise<void> {
  const loader = new PageLoader(decoder, options.resolution, options.formats ?? []);
  let newest = atlas;
  let tried: AtlasModule | undefined;
  let isShown = false;

  async function showNewest(): Promise<void> {
    if (tried === newest || options.signal.aborted) return;
    tried = newest;
    let loaded;
    try {
      loaded = await loader.load(tried);
    } catch (error) {
      // A later save may have replaced the files while they were fetched.
      if (tried !== newest) return showNewest();
      throw error;
    }
    if (options.signal.aborted) return;
    show(loaded);
    if (isShown) options.onUpdate?.();
    isShown = true;
  }

  // The first load starts after the subscription, which may report a newer version at once.
  const first = Promise.resolve().then(showNewest);
  let queue = first.catch(() => unsubscribe?.());
  const unsubscribe = atlas.subscribe?.((next) => {
    newest = next;
    // After a failed update the game goes on with the art that it has.
    queue = queue.then(() => (isShown ? showNewest() : undefined)).catch(console.error);
  });
  if (unsubscribe) options.signal.addEventListener("abort", unsubscribe);
  return first;
}
