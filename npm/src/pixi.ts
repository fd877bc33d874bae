// Loads an atlas into PixiJS 8. Under `vite dev` a save changes its textures in place, so that whatever shows them
// follows with no help from the game.
import {
  AnimatedSprite, CompressedSource, groupD8, ImageSource, NineSliceSprite, Rectangle, Sprite, Texture,
} from "pixi.js";
import type {
  AnimatedSpriteOptions, Container, FrameObject, Renderer, TEXTURE_FORMATS, TextureSource, TextureSourceOptions,
} from "pixi.js";

import type { AtlasModule, Frame, Manifest, Sprite as Entry } from "./atlas.js";
import { levelsForWebGL1, readBlocks } from "./blocks.js";
import { blankOfSize, entry, follow, isBlockFormat, Unsupported } from "./loading.js";
import type { Decoder, Format, Loaded, LoadOptions } from "./loading.js";
import { checkBox } from "./meshes.js";
import { AtlasFonts } from "./pixi-fonts.js";
import { AtlasMesh } from "./pixi-mesh.js";

export { recolorFilter } from "./pixi-filter.js";
export type { AtlasMesh, Format, LoadOptions };

/** What the loader needs of an Application. */
export interface Host {
  renderer: Renderer;
  stage?: Container;
}

interface Picture {
  resource: ImageBitmap | Uint8Array[];
  width: number;
  height: number;
  flipped: boolean;
  /** What a TextureSource cannot change once it is made. */
  fixed: Pick<TextureSourceOptions, "format" | "alphaMode" | "mipLevelCount">;
}

function hasCodec(renderer: Renderer, codec: "bc7" | "astc"): boolean {
  if ("gl" in renderer) return Boolean(renderer.context.extensions[codec === "bc7" ? "bptc" : "astc"]);
  return "gpu" in renderer && renderer.gpu.device.features.has(`texture-compression-${codec === "bc7" ? "bc" : codec}`);
}

function decoderFor(renderer: Renderer): Decoder<Picture> {
  return {
    check({ format, premultiplied }) {
      if (isBlockFormat(format) && !hasCodec(renderer, format)) throw new Unsupported("the renderer lacks it");
      if (premultiplied && !("gl" in renderer || "gpu" in renderer))
        throw new Unsupported("the canvas renderer cannot draw premultiplied pages");
    },

    async decode(file, { format, premultiplied }) {
      if (!isBlockFormat(format)) {
        const resource = await createImageBitmap(file, {
          premultiplyAlpha: premultiplied ? "none" : "premultiply",
          colorSpaceConversion: "none",
        });
        const alphaMode = premultiplied ? "premultiplied-alpha" : "premultiply-alpha-on-upload";
        return { resource, width: resource.width, height: resource.height, flipped: false, fixed: { alphaMode } };
      }
      const blocks = readBlocks(await file.arrayBuffer());
      if (blocks.block !== 4 && !("gl" in renderer)) throw new Unsupported("on WebGPU, PixiJS needs blocks of 4x4");
      const levels = "gl" in renderer && renderer.context.webGLVersion === 1 ? levelsForWebGL1(blocks) : blocks.levels;
      const name = blocks.codec === "bc7" ? "bc7-rgba" : `astc-${blocks.block}x${blocks.block}`;
      const [{ width, height }] = blocks.levels;
      const fixed = {
        format: `${name}-unorm` as TEXTURE_FORMATS,
        alphaMode: premultiplied ? "premultiplied-alpha" : "no-premultiply-alpha",
        mipLevelCount: levels.length,
      } as const;
      return { resource: levels.map((level) => level.data), width, height, flipped: blocks.flipped, fixed };
    },
  };
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** A page on the graphics card. */
class PageSource {
  readonly source: TextureSource;
  /** A texture that covers the whole page. */
  readonly texture: Texture;

  constructor(public picture: Picture, filter: LoadOptions["filter"]) {
    const { resource, width, height, fixed } = picture;
    const options = { ...fixed, width, height, resolution: 1, ...(filter && { scaleMode: filter }) };
    this.source = Array.isArray(resource)
      ? new CompressedSource({ ...options, resource })
      : new ImageSource({ ...options, resource });
    this.texture = new Texture({ source: this.source });
  }

  get flipped(): boolean {
    return this.picture.flipped;
  }

  /** Puts a new picture into the existing source. That keeps the game's settings on it, and the batches that use it. */
  show(picture: Picture, scale: number): void {
    if (picture !== this.picture) {
      this.source.unload();
      this.source.resource = picture.resource;
      this.picture = picture;
    }
    this.source.resize(picture.width / scale, picture.height / scale, scale);
  }

  /**
   * Frees the pixels without destroying the source. On WebGPU, PixiJS keeps every source that it has drawn with, and
   * warns if one is destroyed.
   */
  free(): void {
    this.source.unload();
    this.source.resource = null;
  }
}

/** The turn or mirroring that sets a stored box upright. */
function orientation(sprite: Entry, manifest: Manifest, flipped: boolean): number {
  if (!sprite.rotated) return flipped ? groupD8.MIRROR_VERTICAL : groupD8.E;
  if (manifest.rotation === "anticlockwise") return flipped ? groupD8.MAIN_DIAGONAL : groupD8.N;
  return flipped ? groupD8.REVERSE_DIAGONAL : groupD8.S;
}

/** Lets us assign the fields that PixiJS declares read-only. `Texture.update` then tells PixiJS of the change. */
type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** A sprite's texture, moved by the shift of an animation's frame. */
interface Cut {
  texture: Texture;
  name: string;
  dx: number;
  dy: number;
  size: Entry["size"];
}

interface Clip {
  frames: Frame[];
  /** The play count, or undefined if the animation loops. */
  repeat: number | undefined;
}

type Defaults = Pick<Texture, "defaultAnchor" | "defaultBorders">;

/**
 * A display object copies its texture's pivot and borders when it is created. This updates those copies in a whole
 * tree, except where the game has set its own values.
 */
function refresh(object: Container, before: Map<Texture, Defaults>): void {
  if (object.isCachedAsTexture) object.updateCacheTexture();
  for (const child of object.children) refresh(child, before);
  if (!(object instanceof Sprite || object instanceof NineSliceSprite)) return;
  const old = before.get(object.texture);
  if (!old) return;

  const corner = { x: 0, y: 0 };
  const { defaultAnchor, defaultBorders } = object.texture;
  if (object.anchor.equals(old.defaultAnchor ?? corner)) object.anchor.copyFrom(defaultAnchor ?? corner);
  if (!(object instanceof NineSliceSprite) || !defaultBorders) return;
  const sides = { leftWidth: "left", topHeight: "top", rightWidth: "right", bottomHeight: "bottom" } as const;
  for (const key of Object.keys(sides) as (keyof typeof sides)[]) {
    if (!old.defaultBorders || object[key] === old.defaultBorders[sides[key]]) object[key] = defaultBorders[sides[key]];
  }
}

export type AnimationOptions = Omit<AnimatedSpriteOptions, "textures">;

/** An AnimatedSprite that plays an atlas's animations by name. Atlas.animation makes one. */
export class AtlasAnimation<Name extends string = string> extends AnimatedSprite {
  readonly #atlas: Atlas<string, Name>;
  #name: Name;
  #frames: FrameObject[];
  #loops: boolean;

  constructor(atlas: Atlas<string, Name>, name: Name, options: AnimationOptions = {}) {
    const [textures, loop] = [atlas.frames(name), atlas.loops(name)];
    super({ autoPlay: true, updateAnchor: options.anchor === undefined, loop, ...options, textures });
    [this.#atlas, this.#name, this.#frames, this.#loops] = [atlas, name, textures, loop];
  }

  /** The animation's name. Setting a different name plays that animation from its start. The same name does nothing. */
  get animation(): Name {
    return this.#name;
  }

  set animation(name: Name) {
    if (name === this.#name) return;
    this.#frames = this.#atlas.frames(name);
    this.#name = name;
    this.loop = this.#loops = this.#atlas.loops(name);
    this.textures = this.#frames;
    this.play();
  }

  /** Reloads the animation's frames from the atlas, and keeps the frame index. The atlas calls this after a save. */
  reload(): void {
    const [frames, loops] = [this.#atlas.frames(this.#name), this.#atlas.loops(this.#name)];
    if (loops !== this.#loops) this.loop = this.#loops = loops;
    const ids = (list: FrameObject[]) => list.map(({ texture, time }) => [texture.uid, time]);
    if (isSame(ids(frames), ids(this.#frames))) return;
    const { currentFrame, playing } = this;
    this.textures = this.#frames = frames;
    this.currentFrame = Math.min(currentFrame, frames.length - 1);
    if (playing) this.play();
  }
}

/** A loaded atlas. loadAtlas makes one. */
class Atlas<SpriteName extends string = string, AnimationName extends string = string> {
  #loaded!: Loaded<Picture>;
  #pages: PageSource[] = [];
  // The textures and animations that the game has asked for. An entry stays when a save removes it from the atlas, so
  // that the game keeps running.
  readonly #cuts = new Map<string, Cut>();
  readonly #clips = new Map<string, Clip>();
  readonly #fonts = new AtlasFonts();
  /** The animations and meshes that follow saves. There are none in a built game. */
  readonly #playing: Set<{ reload(): void }> | undefined;
  readonly #life = new AbortController();

  private constructor(isLive: boolean) {
    this.#playing = isLive ? new Set() : undefined;
  }

  static async load<Sprites extends string, Animations extends string>(
    host: Host, module: AtlasModule<Sprites, Animations>, options: LoadOptions,
  ): Promise<Atlas<Sprites, Animations>> {
    const atlas = new Atlas<Sprites, Animations>(module.subscribe !== undefined);
    const resolution = options.resolution ?? host.renderer.resolution;
    await follow(module, decoderFor(host.renderer), { ...options, resolution, signal: atlas.#life.signal },
      (loaded) => atlas.#show(loaded, options.filter, host.stage));
    return atlas;
  }

  /** The manifest of the scale that was chosen. */
  get manifest(): Manifest<SpriteName, AnimationName> {
    return this.#loaded.manifest as Manifest<SpriteName, AnimationName>;
  }

  get scale(): number {
    return this.#loaded.scale;
  }

  get format(): Format {
    return this.#loaded.format;
  }

  /** A sprite's texture, with its pivot as the default anchor and its borders as a nine-slice's defaults. */
  texture(name: SpriteName): Texture {
    return this.#texture({ sprite: name });
  }

  /** An animation's frames. If the animation plays a set number of times, the list repeats them that often. */
  frames(name: AnimationName): FrameObject[] {
    const { frames, repeat } = this.#clip(name);
    const once = frames.map((frame) => ({ texture: this.#texture(frame), time: frame.ms }));
    return Array.from({ length: repeat ?? 1 }, () => once).flat();
  }

  loops(name: AnimationName): boolean {
    return this.#clip(name).repeat === undefined;
  }

  /** A new sprite that plays the animation. */
  animation(name: AnimationName, options?: AnimationOptions): AtlasAnimation<AnimationName> {
    return this.#followingSaves(new AtlasAnimation(this, name, options));
  }

  /** A new object that draws the sprite by its mesh. The sprites of a nested atlas can be drawn in no other way. */
  mesh(name: SpriteName): AtlasMesh<SpriteName, AnimationName> {
    return this.#followingSaves(new AtlasMesh(() => ({ manifest: this.manifest, pages: this.#pages }), name));
  }

  /** The `fontFamily` with which a BitmapText draws one of the atlas's fonts. */
  font(name: string): string {
    return this.#fonts.install(name, this.manifest, this.#pages);
  }

  /** Frees the pages and stops following saves. Nothing may show the atlas's textures afterwards. */
  destroy(): void {
    this.#life.abort();
    for (const { texture } of this.#cuts.values()) texture.destroy();
    this.#cuts.clear();
    this.#playing?.clear();
    this.#fonts.remove();
    this.#replacePages([]);
  }

  #followingSaves<Thing extends Container & { reload(): void }>(thing: Thing): Thing {
    if (this.#playing?.add(thing)) thing.once("destroyed", () => this.#playing?.delete(thing));
    return thing;
  }

  #clip(name: string): Clip {
    const { animations, repeats } = this.#loaded.manifest;
    const frames = entry(animations, name);
    const clip = frames ? { frames, repeat: entry(repeats, name) } : this.#clips.get(name);
    if (!clip) throw new Error(`spritebake: the atlas has no animation "${name}"`);
    this.#clips.set(name, clip);
    return clip;
  }

  #texture({ sprite: name, dx = 0, dy = 0 }: Omit<Frame, "ms">): Texture {
    const key = `${dx} ${dy} ${name}`;
    const known = this.#cuts.get(key);
    if (known && !known.texture.destroyed) return known.texture;
    const sprite = entry(this.#loaded.manifest.sprites, name);
    if (!sprite) throw new Error(`spritebake: the atlas has no sprite "${name}"`);
    checkBox(this.manifest, name);
    const texture = new Texture({
      label: name,
      source: Texture.EMPTY.source,
      frame: new Rectangle(),
      orig: new Rectangle(),
      dynamic: this.#playing !== undefined,
    });
    const cut = { texture, name, dx, dy, size: sprite.size };
    this.#cuts.set(key, cut);
    this.#aim(cut);
    return texture;
  }

  /** Points a texture at its sprite's present place. */
  #aim(cut: Cut): void {
    const { manifest, scale } = this.#loaded;
    const sprite = entry(manifest.sprites, cut.name) ?? blankOfSize(cut.size);
    const { x = 0, y = 0, w, h, offset, size, pivot, borders } = sprite;
    const page = this.#pages[sprite.page ?? -1];
    const [across, down] = sprite.rotated ? [h, w] : [w, h];
    const top = page?.picture.flipped ? page.picture.height - y - down : y;
    const box = (...sides: number[]) => new Rectangle(...sides.map((length) => length / scale));
    const isWhole = w === size[0] && h === size[1] && cut.dx === 0 && cut.dy === 0;

    cut.size = size;
    const texture: Writable<Texture> = cut.texture;
    texture.frame.copyFrom(box(x, top, across, down));
    texture.orig.copyFrom(box(0, 0, ...size));
    texture.trim = (isWhole ? undefined : box(offset[0] + cut.dx, offset[1] + cut.dy, w, h)) as Rectangle;
    texture.rotate = orientation(sprite, manifest, page?.picture.flipped ?? false);
    texture.defaultAnchor = pivot && { x: pivot[0], y: pivot[1] };
    texture.defaultBorders = borders && {
      left: borders[0] / scale, top: borders[1] / scale, right: borders[2] / scale, bottom: borders[3] / scale,
    };
    const source = page?.source ?? Texture.EMPTY.source;
    if (texture.source !== source) texture.source = source;
    texture.update();
  }

  #show(loaded: Loaded<Picture>, filter: LoadOptions["filter"], stage: Container | undefined): void {
    const pages = loaded.pages.map(({ picture }, index) => {
      const old = this.#pages[index];
      const page = old && isSame(old.picture.fixed, picture.fixed) ? old : new PageSource(picture, filter);
      page.show(picture, loaded.scale);
      return page;
    });
    this.#replacePages(pages);
    this.#loaded = loaded;

    const before = new Map<Texture, Defaults>();
    for (const cut of this.#cuts.values()) {
      if (cut.texture.destroyed) continue;
      before.set(cut.texture, { defaultAnchor: cut.texture.defaultAnchor, defaultBorders: cut.texture.defaultBorders });
      this.#aim(cut);
    }
    if (stage && before.size > 0) refresh(stage, before);
    for (const sprite of this.#playing ?? []) sprite.reload();
    this.#fonts.update(loaded.manifest, pages, stage);
  }

  /** Frees the sources and the decoded images that the new pages do not use. */
  #replacePages(pages: PageSource[]): void {
    for (const page of this.#pages) if (!pages.includes(page)) page.free();
    for (const { picture } of this.#loaded?.pages ?? []) {
      const isKept = pages.some((page) => page.picture === picture);
      if (!isKept && !Array.isArray(picture.resource)) picture.resource.close();
    }
    this.#pages = pages;
  }
}

export type { Atlas };

/**
 * Loads the module from `import units from "spritebake:units"`, at the scale that suits the renderer's resolution.
 * `app` is an Application whose `init` has finished.
 */
export function loadAtlas<SpriteName extends string, AnimationName extends string>(
  app: Host, module: AtlasModule<SpriteName, AnimationName>, options: LoadOptions = {},
): Promise<Atlas<SpriteName, AnimationName>> {
  return Atlas.load(app, module, options);
}
