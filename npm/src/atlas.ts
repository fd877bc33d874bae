// The types of a baked atlas, as a game gets it. This file has no code, and needs neither Node nor a browser.
import type { Characters } from "./runtime.js";

/** A file's path in the atlas's folder, by the name of a companion map such as "normal". */
export type Maps = Record<string, string>;

export interface Page {
  file: string;
  w: number;
  h: number;
  maps?: Maps;
  /** The page's file in each of the other formats. */
  alternatives?: Record<string, string>;
  /** The page's companion maps in each of the other formats. */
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
  /** The pivot, as fractions of the untrimmed size. */
  pivot?: [x: number, y: number];
  /** A nine-slice's margins. */
  borders?: [left: number, top: number, right: number, bottom: number];
  /** The margins around a nine-slice's content area. */
  content?: [left: number, top: number, right: number, bottom: number];
  /** Named boxes and points, in pixels of the untrimmed sprite. */
  boxes?: Record<string, [x: number, y: number, w: number, h: number]>;
  points?: Record<string, [x: number, y: number]>;
  /** An x and a y for each vertex, in the untrimmed size, and three indices for each triangle. */
  mesh?: { vertices: number[]; triangles: number[] };
  /** A digest of the sprite's source pixels. Present if the pages are lossy, and so cannot show a repaint reliably. */
  digest?: string;
}

/** A space has a `w` of 0, and no `page`, `x` or `y`. */
export interface Glyph extends Pick<Sprite, "page" | "x" | "y" | "w" | "h"> {
  /** The glyph's offset from the pen position, which is at the top of the line. */
  offset: [x: number, y: number];
  advance: number;
}

export interface Font {
  /** Pixels to the em. */
  size: number;
  line_height: number;
  /** From the top of a line to its baseline. */
  base: number;
  /** How far a distance field reaches on each side of an edge. */
  spread?: number;
  /** The glyphs, by character. */
  glyphs: Record<string, Glyph>;
  /** What is added to the advance, by the first character and then the second. */
  kerning: Record<string, Record<string, number>>;
}

/** A variant that is not baked. */
export interface Variant {
  /** The new colour for each colour to replace. */
  swap: Record<string, string>;
  tint: string;
  /** An image with the colours to replace in its first row, and this variant's in `row`. */
  lookup: string;
  row: number;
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
  /** The play count of each animation that does not loop for ever. */
  repeats?: Partial<Record<AnimationName, number>>;
  /** The direction in which rotated sprites are turned. Absent if it is clockwise. */
  rotation?: "anticlockwise";
  tilesets?: Record<string, Tileset>;
  fonts?: Record<string, Font>;
  variants?: Record<string, Variant>;
  /** Sprites' boxes may overlap, so each must be drawn by its mesh. */
  nested?: true;
  /** Every file of the atlas but the manifest and provenance.json. */
  files: Record<string, { bytes: number; xxh128: string }>;
  /** The number of atlas pixels per game pixel. Absent if it is 1. */
  scale?: number;
  /** The paths of the further scales' manifests, if any of those has a suffix. */
  scale_manifests?: string[];
  /** The pages' colours are multiplied by alpha. */
  premultiply?: true;
  /** The alternative formats that are premultiplied. Absent if they all follow `premultiply`. */
  premultiplied_alternatives?: string[];
  /** How far edge pixels are repeated outside each sprite. */
  extrude?: number;
  /** The section of the atlas's kind. manifest.schema.json describes these four. */
  characters?: Characters;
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
   * The manifests of the further scales, keyed by folder, such as "2x". A scale that has a suffix is keyed by its file
   * name, such as "manifest@2x.json". Absent if there is only one scale.
   */
  scales?: Record<string, Manifest<SpriteName, AnimationName>>;
  /**
   * Only under `vite dev`. Calls `listener` with the new module after each bake that changes the atlas, and returns a
   * function that ends the calls.
   */
  subscribe?(listener: (next: AtlasModule<SpriteName, AnimationName>) => void): () => void;
}
