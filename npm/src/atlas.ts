// The types of a baked atlas, as a game gets it. This file has no code, and needs neither Node nor a browser.

/** A file's path in the atlas's folder, by the name of a companion map such as "normal". */
export type Maps = Record<string, string>;

export interface Page {
  file: string;
  w: number;
  h: number;
  maps?: Maps;
  /** Its file in each of the other formats. */
  alternatives?: Record<string, string>;
  /** Its maps in each of the other formats. */
  alternative_maps?: Record<string, Maps>;
}

export interface Sprite {
  /** An index into `pages`. A blank sprite has a `w` of 0, and no `page`, `x` or `y`. */
  page?: number;
  x?: number;
  y?: number;
  /** The trimmed, upright size. */
  w: number;
  h: number;
  /** Where the trimmed box lies in the untrimmed size. */
  offset: [x: number, y: number];
  /** The untrimmed size. */
  size: [w: number, h: number];
  /** The box is stored with a quarter turn, and covers `h` by `w`. */
  rotated?: true;
  /** A point, as shares of the untrimmed size. */
  pivot?: [x: number, y: number];
  /** A nine-slice's margins. */
  borders?: [left: number, top: number, right: number, bottom: number];
  /** The margins around what a nine-slice holds. */
  content?: [left: number, top: number, right: number, bottom: number];
  /** A digest of its source pixels, if the pages are lossy. */
  digest?: string;
}

export interface Frame<SpriteName extends string = string> {
  sprite: SpriteName;
  ms: number;
  dx?: number;
  dy?: number;
}

/** An image whose cells keep their grid. */
export interface Tileset {
  file: string;
  maps?: Maps;
  cell: [w: number, h: number];
  columns: number;
  rows: number;
  margin: number;
  spacing: number;
}

/** An atlas's manifest.json. Its paths start from the folder that holds it. */
export interface Manifest<SpriteName extends string = string, AnimationName extends string = string> {
  format: 1;
  pages: Page[];
  sprites: Record<SpriteName, Sprite>;
  animations: Record<AnimationName, Frame<SpriteName>[]>;
  /** How often each animation plays that does not loop for ever. */
  repeats?: Partial<Record<AnimationName, number>>;
  /** The way that rotated sprites are turned, unless it is clockwise. */
  rotation?: "anticlockwise";
  tilesets?: Record<string, Tileset>;
  /** Every file of the atlas but the manifest and provenance.json. */
  files: Record<string, { bytes: number; xxh128: string }>;
  /** How many of its pixels make one of the game's, unless that is 1. */
  scale?: number;
  /** The paths of the further scales' manifests, if any of those has a suffix. */
  scale_manifests?: string[];
  /** The pages' colours are multiplied by alpha. */
  premultiply?: true;
  /** The alternatives that are premultiplied, if they differ from the pages' own files in that. */
  premultiplied_alternatives?: string[];
  /** How far edge pixels are repeated outside each sprite. */
  extrude?: number;
  /** The section of the atlas's kind. manifest.schema.json describes these four. */
  characters?: Record<string, unknown>;
  hats?: Record<string, unknown>;
  layers?: Record<string, unknown>;
  textures?: Record<string, unknown>;
}

/** What `import units from "spritebake:units"` gives. */
export interface AtlasModule<SpriteName extends string = string, AnimationName extends string = string> {
  manifest: Manifest<SpriteName, AnimationName>;
  /**
   * The address of each file that a game needs, by its path in the atlas's folder: "page-0.png", "2x/page-0.png".
   * An address changes when the file's bytes do, and only then.
   */
  urls: Record<string, string>;
  /**
   * The manifests of the further scales, by their folder, such as "2x". One that has a suffix goes by its file, such as
   * "manifest@2x.json". Absent if there is only one scale.
   */
  scales?: Record<string, Manifest<SpriteName, AnimationName>>;
  /**
   * Only under `vite dev`. Calls `listener` with the new module after each bake that changes the atlas, and returns a
   * function that ends the calls.
   */
  subscribe?(listener: (next: AtlasModule<SpriteName, AnimationName>) => void): () => void;
}
