// Registers an atlas's fonts for PixiJS's BitmapText.
import { BitmapFont, BitmapText, Cache, Rectangle, Texture, uid } from "pixi.js";
import type { Container, TextureSource } from "pixi.js";

import type { Font, Glyph, Manifest } from "./atlas.js";
import { entry } from "./loading.js";

/** A page, and whether its rows are stored from the bottom. */
export interface FontPage {
  source: TextureSource;
  flipped: boolean;
}

function glyphTexture({ page, x = 0, y = 0, w, h }: Glyph, pages: FontPage[], scale: number): Texture | undefined {
  const { source, flipped } = pages[page ?? -1] ?? {};
  if (!source) return undefined;
  const top = flipped ? source.pixelHeight - y - h : y;
  const frame = new Rectangle(x / scale, top / scale, w / scale, h / scale);
  // PixiJS lays text out in the font's own pixels, so `orig` is not scaled. A `rotate` of 8 is a vertical flip.
  return new Texture({ source, frame, orig: new Rectangle(0, 0, w, h), rotate: flipped ? 8 : 0 });
}

function bitmapFontOf(family: string, font: Font, pages: FontPage[], scale: number): BitmapFont {
  const data = {
    pages: [], chars: {}, fontFamily: family, fontSize: font.size, lineHeight: font.line_height,
    baseLineOffset: font.line_height - font.base,
    distanceField: font.spread ? { type: "sdf" as const, range: 2 * font.spread } : undefined,
  };
  const made = new BitmapFont({ data, textures: [] });
  for (const [character, glyph] of Object.entries(font.glyphs)) {
    const [id, [xOffset, yOffset]] = [character.codePointAt(0) ?? 0, glyph.offset];
    const texture = glyphTexture(glyph, pages, scale);
    made.chars[character] = { id, xOffset, yOffset, xAdvance: glyph.advance, kerning: {}, texture };
  }
  for (const [first, amounts] of Object.entries(font.kerning)) {
    for (const [second, amount] of Object.entries(amounts)) made.chars[second]!.kerning[first] = amount;
  }
  return made;
}

/** The fonts that a game has asked one atlas for. */
export class AtlasFonts {
  readonly #prefix = `spritebake-${uid("atlas")}/`;
  readonly #names = new Set<string>();

  /** Returns the font's family. */
  install(name: string, manifest: Manifest, pages: FontPage[]): string {
    const family = this.#prefix + name;
    if (this.#names.has(name)) return family;
    const font = entry(manifest.fonts, name);
    if (!font) throw new Error(`spritebake: the atlas has no font "${name}"`);
    Cache.set(`${family}-bitmap`, bitmapFontOf(family, font, pages, manifest.scale ?? 1));
    this.#names.add(name);
    return family;
  }

  /** Rebuilds the fonts after a save. A removed font keeps its family but has no glyphs, so the game keeps running. */
  update(manifest: Manifest, pages: FontPage[], stage: Container | undefined): void {
    for (const name of this.#names) {
      const family = this.#prefix + name;
      const font = entry(manifest.fonts, name) ?? { size: 1, line_height: 1, base: 1, glyphs: {}, kerning: {} };
      Cache.remove(`${family}-bitmap`);
      Cache.set(`${family}-bitmap`, bitmapFontOf(family, font, pages, manifest.scale ?? 1));
    }
    const layOutAgain = (object: Container) => {
      const style = object instanceof BitmapText ? object.style : undefined;
      if (String(style?.fontFamily).startsWith(this.#prefix)) style?.update();
      object.children.forEach(layOutAgain);
    };
    if (stage && this.#names.size > 0) layOutAgain(stage);
  }

  remove(): void {
    for (const name of this.#names) Cache.remove(`${this.#prefix}${name}-bitmap`);
    this.#names.clear();
  }
}
