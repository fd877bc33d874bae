// What Phaser 4 draws from an atlas besides frames: meshes, fonts and variants.
import * as Phaser from "phaser";

import type { Font, Glyph, Manifest } from "./atlas.js";
import { checkSprite, frameAt, trianglesOf } from "./meshes.js";
import type { Shown } from "./meshes.js";
import { recolorFunction } from "./recoloring.js";
import type { Variant } from "./runtime.js";

/** A sprite that is drawn by its mesh. Its position is that of its pivot, or else of its top left. */
export class AtlasMesh<SpriteName extends string = string, AnimationName extends string = string>
  extends Phaser.GameObjects.Mesh2D {
  readonly #atlas: { readonly manifest: Manifest };
  #shown: Shown = { sprite: "" };

  constructor(
    scene: Phaser.Scene, x: number, y: number, atlas: { key: string; manifest: Manifest }, sprite: SpriteName,
  ) {
    super(scene, x, y, atlas.key, [], []);
    this.#atlas = atlas;
    this.sprite = sprite;
  }

  get sprite(): SpriteName {
    return this.#shown.sprite as SpriteName;
  }

  set sprite(name: SpriteName) {
    checkSprite(this.#atlas.manifest, name);
    this.#show({ sprite: name });
  }

  /** Shows the frame that an animation has after this many milliseconds. */
  showFrame(animation: AnimationName, ms: number): void {
    this.#show(frameAt(this.#atlas.manifest, animation, ms));
  }

  /** Reloads the sprite's current mesh and page. The atlas calls this after a save. */
  reload(): void {
    const { page = 0, vertices, indices } = trianglesOf(this.#atlas.manifest, this.#shown);
    this.vertices = vertices.flatMap(({ x, y, u, v }) => [x, y, u, 1 - v]);
    this.indices = indices.flatMap((index, at) => (at % 3 === 2 ? [index, page] : [index]));
  }

  #show(shown: Shown): void {
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.reload();
  }
}

/** The pages that a font's glyphs lie on. */
export const pagesOf = (font: Font) => [...new Set(Object.values(font.glyphs).flatMap(({ page }) => page ?? []))];

/** Converts a font to the form that Phaser's BMFont parser returns. Phaser supports only 16-bit character codes. */
export function bitmapFontData(name: string, font: Font, page: { w: number; h: number }) {
  const charOf = ({ x = 0, y = 0, w, h, offset, advance }: Glyph) => {
    const kerning: Record<number, number> = {};
    return {
      x, y, width: w, height: h, centerX: w >> 1, centerY: h >> 1, xOffset: offset[0], yOffset: offset[1],
      xAdvance: advance, data: {}, kerning,
      u0: x / page.w, v0: 1 - y / page.h, u1: (x + w) / page.w, v1: 1 - (y + h) / page.h,
    };
  };
  const chars = Object.fromEntries(
    Object.entries(font.glyphs).map(([character, glyph]) => [character.codePointAt(0) ?? 0, charOf(glyph)]),
  );
  for (const [first, amounts] of Object.entries(font.kerning)) {
    for (const [second, amount] of Object.entries(amounts))
      chars[second.codePointAt(0) ?? 0]!.kerning[first.codePointAt(0) ?? 0] = amount;
  }
  return { font: name, size: font.size, lineHeight: font.line_height, chars };
}

/**
 * Adds a filter for one of the manifest's `variants` to a game object, and returns the filter. The filter needs WebGL.
 * It swaps exact colours, so load the atlas with the filter "nearest", and leave the object's tint white.
 */
export function addRecolorFilter(object: Phaser.GameObjects.GameObject, variant: Variant): Phaser.Filters.Controller {
  const { renderer } = object.scene.game;
  if (!("gl" in renderer)) throw new Error("spritebake: Phaser has filters only with WebGL");
  const name = `spritebake ${JSON.stringify([variant.swap, variant.tint])}`;
  if (!renderer.renderNodes.hasNode(name)) {
    const source = `precision highp float;
uniform sampler2D uMainSampler;
varying vec2 outTexCoord;
${recolorFunction(variant, "glsl")}
void main() { gl_FragColor = recolor(texture2D(uMainSampler, outTexCoord)); }`;
    const { BaseFilterShader } = Phaser.Renderer.WebGL.RenderNodes;
    renderer.renderNodes.addNode(name, new BaseFilterShader(name, renderer.renderNodes, undefined, source));
  }
  object.enableFilters();
  return object.filters!.internal.add(new Phaser.Filters.Controller(object.filterCamera, name));
}
