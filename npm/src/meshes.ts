// What the loaders for PixiJS and Phaser need to draw a sprite by its mesh.
import type { Frame, Manifest } from "./atlas.js";
import { entry } from "./loading.js";

/** A sprite, with the shift that an animation's frame may give it. */
export type Shown = Omit<Frame, "ms">;

export interface Triangles {
  /** Absent for a blank sprite, which has no triangle. */
  page: number | undefined;
  /** x and y are in art pixels, from the sprite's pivot or else its top left. u and v run from 0 to 1 over the page. */
  vertices: { x: number; y: number; u: number; v: number }[];
  indices: number[];
}

/** Returns a sprite's triangles. A sprite without a mesh gives a quad, and one that the atlas lacks gives nothing. */
export function trianglesOf(manifest: Manifest, { sprite: name, dx = 0, dy = 0 }: Shown): Triangles {
  const sprite = entry(manifest.sprites, name);
  const page = manifest.pages[sprite?.page ?? -1];
  if (!sprite || !page) return { page: undefined, vertices: [], indices: [] };
  const { x = 0, y = 0, w, h, offset: [left, top], size, pivot = [0, 0] } = sprite;
  const box = [left, top, left + w, top, left + w, top + h, left, top + h];
  const { vertices: numbers, triangles } = sprite.mesh ?? { vertices: box, triangles: [0, 1, 2, 0, 2, 3] };
  const scale = manifest.scale ?? 1;
  const vertices = Array.from({ length: numbers.length / 2 }, (_, index) => {
    const [across, down] = [numbers[2 * index]! - left, numbers[2 * index + 1]! - top];
    const turned = manifest.rotation === "anticlockwise" ? [down, w - across] as const : [h - down, across] as const;
    const [u, v] = sprite.rotated ? turned : [across, down];
    return {
      x: (left + across + dx - pivot[0] * size[0]) / scale,
      y: (top + down + dy - pivot[1] * size[1]) / scale,
      u: (x + u) / page.w,
      v: (y + v) / page.h,
    };
  });
  return { page: sprite.page, vertices, indices: triangles };
}

export function checkSprite(manifest: Manifest, name: string): void {
  if (!entry(manifest.sprites, name)) throw new Error(`spritebake: the atlas has no sprite "${name}"`);
}

/** Throws if the sprite's box may overlap its neighbours. A nine-slice's box never does. */
export function checkBox(manifest: Manifest, name: string): void {
  if (manifest.nested && !entry(manifest.sprites, name)?.borders)
    throw new Error(`spritebake: "${name}" is nested, so its box shows its neighbours; draw it with mesh()`);
}

/** The frame that an animation shows after `ms` milliseconds. A finished animation stays on its last frame. */
export function frameAt(manifest: Manifest, animation: string, ms: number): Frame {
  const frames = entry(manifest.animations, animation);
  if (!frames) throw new Error(`spritebake: the atlas has no animation "${animation}"`);
  const length = frames.reduce((sum, frame) => sum + frame.ms, 0);
  let rest = ms < length * (entry(manifest.repeats, animation) ?? Infinity) ? ms % length : Infinity;
  return frames.find((frame) => (rest -= frame.ms) < 0) ?? frames.at(-1)!;
}
