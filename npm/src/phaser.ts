// Loads an atlas into Phaser 4, as one texture and its animations. Under `vite dev` a save changes their frames in
// place, and then brings the game objects that show them up to date.
import * as Phaser from "phaser";

import type { AtlasModule, Frame, Manifest, Sprite } from "./atlas.js";
import { blankOfSize, entry, follow } from "./loading.js";
import type { Format, Loaded, LoadOptions } from "./loading.js";
import { checkBox } from "./meshes.js";
import { AtlasMesh, bitmapFontData, pagesOf } from "./phaser-objects.js";
import { canvasOfSize, decoderFor, turnedBack } from "./phaser-pages.js";
import type { Picture } from "./phaser-pages.js";

export { addRecolorFilter } from "./phaser-objects.js";
export type { AtlasMesh, Format, LoadOptions };

type Source = Phaser.Textures.TextureSource;
type TextureFrame = Phaser.Textures.Frame;
type Animation = Phaser.Animations.Animation;

/** An atlas that is in the game's texture manager, or on its way there. */
export interface Atlas<SpriteName extends string = string, AnimationName extends string = string> {
  /** The texture's key. */
  readonly key: string;
  /** Settles when the texture and the animations exist. An atlas loaded in `preload` is ready by `create`. */
  readonly ready: Promise<void>;
  /** The manifest of the scale that was chosen. This and the next two need the atlas to be ready. */
  readonly manifest: Manifest<SpriteName, AnimationName>;
  readonly scale: number;
  readonly format: Format;
  /** The texture key and the frame for a type-checked name: `this.add.image(x, y, ...units.frame("gem"))`. */
  frame(name: SpriteName): [key: string, frame: string];
  /** An animation's key, which is KEY/NAME: `sprite.play(units.animation("walk"))`. */
  animation(name: AnimationName): string;
  /** Adds an object to the scene that draws the sprite by its mesh. A nested atlas can be drawn in no other way. */
  mesh(scene: Phaser.Scene, x: number, y: number, name: SpriteName): AtlasMesh<SpriteName, AnimationName>;
  /** A font's key, which is KEY/NAME: `this.add.bitmapText(x, y, ui.font("title"), "Hello")`. */
  font(name: string): string;
}

// A texture's frames are the keys of a plain object, on which Phaser calls hasOwnProperty. __BASE is the whole page.
const RESERVED_NAMES = ["__BASE", "__proto__", "hasOwnProperty"];

/** What a game object may have copied from a frame before a save. */
interface FrameBefore {
  pivot: [x: number, y: number];
  sprite: Sprite;
}

/** What a sprite that plays an animation has copied from it before a save. */
type AnimationBefore = Pick<Animation, "frameRate" | "repeat">;

const pivotOf = (sprite: Sprite): FrameBefore["pivot"] => sprite.pivot ?? [0.5, 0.5];

function* everyObject(objects: Phaser.GameObjects.GameObject[]): Generator<Phaser.GameObjects.GameObject> {
  for (const object of objects) {
    yield object;
    // Containers and layers have a list.
    if ("list" in object && Array.isArray(object.list)) yield* everyObject(object.list as typeof objects);
  }
}

/** Keeps a sprite's place in an animation whose frames were replaced. */
function rejoin(state: Phaser.Animations.AnimationState, animation: Animation, before: AnimationBefore): void {
  if (state.frameRate === before.frameRate) animation.calculateDuration(state as unknown as Animation,
    animation.frames.length, animation.duration, animation.frameRate);
  if (state.repeat === before.repeat && animation.repeat !== before.repeat) {
    state.repeat = animation.repeat;
    state.setRepeat(animation.repeat);
  }
  const old = state.currentFrame;
  const frame = old && animation.frames[Math.min(old.index, animation.frames.length) - 1];
  if (!frame) return;
  if (state.frameRate === animation.frameRate) state.nextTick = frame.duration;
  // The game may have shown another frame since the animation stopped.
  if ((state.parent as Phaser.GameObjects.Sprite).frame === old.frame) state.setCurrentFrame(frame);
  else state.currentFrame = frame;
}

/** A game object holds copies of its frame's size, pivot and borders. This updates those that a save has changed. */
function refresh(object: Phaser.GameObjects.Image | Phaser.GameObjects.NineSlice, before: FrameBefore, now: Sprite) {
  const differs = (key: "borders" | "size") => String(before.sprite[key]) !== String(now[key]);
  if (object instanceof Phaser.GameObjects.NineSlice) {
    const { width, height, leftWidth, rightWidth, topHeight, bottomHeight } = object;
    object.setSlices(width, height, leftWidth, rightWidth, topHeight, bottomHeight, !differs("borders"));
  } else {
    if (differs("size")) object.setSizeToFrame().updateDisplayOrigin();
    // Phaser moves a crop with the trim box, and keeps it in texture coordinates.
    if (object.isCropped) object.setFrame(object.frame, false, false);
  }
  if (object.originX === before.pivot[0] && object.originY === before.pivot[1]) object.setOrigin(...pivotOf(now));
}

class LoadedAtlas implements Atlas {
  readonly ready: Promise<void>;
  #loaded: Loaded<Picture> | undefined;
  #texture: Phaser.Textures.Texture | undefined;
  /** The texture's sources, keyed by the picture that each shows. */
  #sources = new Map<Picture, Source>();
  readonly #turned = new WeakMap<Picture, { rotation: Manifest["rotation"]; picture: Picture }>();
  /** A blank sprite shows this clear pixel, since Phaser hides an object for good if its frame is empty. */
  readonly #clear = canvasOfSize(1, 1).canvas;
  /** Every frame created so far, by name. Game objects may still hold a frame whose sprite was removed. */
  readonly #frames = new Map<string, { frame: TextureFrame; sprite: Sprite }>();
  /** The frames and repeat count of each animation that this atlas created, as JSON text for detecting changes. */
  readonly #animations = new Map<string, string>();

  constructor(
    private readonly game: Phaser.Game,
    readonly key: string,
    module: AtlasModule,
    private readonly options: Parameters<typeof follow>[2],
  ) {
    this.ready = follow(module, decoderFor(game.renderer), options, (loaded) => this.#show(loaded));
    options.signal.addEventListener("abort", () => {
      for (const name of this.#animations.keys()) game.anims.remove(this.#keyOf(name));
      const fonts = Object.keys(this.#loaded?.manifest.fonts ?? {});
      for (const name of fonts) game.cache.bitmapFont?.remove(this.#keyOf(name));
    });
  }

  get #current(): Loaded<Picture> {
    if (!this.#loaded) throw new Error(`spritebake: the atlas "${this.key}" is not loaded yet; wait for its "ready"`);
    return this.#loaded;
  }

  get manifest() {
    return this.#current.manifest;
  }

  get scale() {
    return this.#current.scale;
  }

  get format() {
    return this.#current.format;
  }

  frame(name: string): [string, string] {
    if (this.#loaded) checkBox(this.manifest, name);
    return [this.key, name];
  }

  animation(name: string): string {
    for (const { sprite } of entry(this.#loaded?.manifest.animations, name) ?? []) checkBox(this.manifest, sprite);
    return this.#keyOf(name);
  }

  mesh(scene: Phaser.Scene, x: number, y: number, name: string): AtlasMesh {
    return scene.add.existing(new AtlasMesh(scene, x, y, this, name));
  }

  font(name: string): string {
    const font = entry(this.manifest.fonts, name);
    if (!font) throw new Error(`spritebake: the atlas has no font "${name}"`);
    if (pagesOf(font).length > 1)
      throw new Error(`spritebake: Phaser draws a font from one page, and "${name}" lies on several; raise "max_size"`);
    return this.#keyOf(name);
  }

  #keyOf(name: string): string {
    return `${this.key}/${name}`;
  }

  /** Registers the fonts. Phaser draws a font from a frame, so each font gets a frame that covers its whole page. */
  #showFonts({ fonts = {}, pages }: Manifest, sprites: Map<string, Sprite>): void {
    for (const [name, font] of Object.entries(fonts)) {
      const [page = 0] = pagesOf(font);
      const { w = 1, h = 1 } = pages[page] ?? {};
      const frame = `__FONT ${name}`;
      sprites.set(frame, { page, x: 0, y: 0, w, h, offset: [0, 0], size: [w, h] });
      const data = bitmapFontData(name, font, { w, h });
      this.game.cache.bitmapFont.add(this.#keyOf(name), { data, texture: this.key, frame, fromAtlas: true });
    }
  }

  #show(loaded: Loaded<Picture>): void {
    const reserved = RESERVED_NAMES.find((name) => Object.hasOwn(loaded.manifest.sprites, name));
    if (reserved) throw new Error(`spritebake: Phaser keeps the name "${reserved}" for itself; rename that sprite`);
    const isFirst = !this.#texture;
    const texture = (this.#texture ??= this.game.textures.create(this.key, []) ?? undefined);
    if (!texture) throw new Error(`spritebake: the game already has a texture "${this.key}"; choose another key`);
    this.#loaded = loaded;

    const { sprites, animations } = withShiftedSprites(loaded.manifest);
    this.#showPages(texture, loaded);
    this.#showFonts(loaded.manifest, sprites);
    const framesBefore = this.#showSprites(texture, sprites);
    const animationsBefore = this.#showAnimations(animations);
    if (isFirst) {
      this.game.textures.emit(Phaser.Textures.Events.ADD, this.key, texture);
      this.game.textures.emit(Phaser.Textures.Events.ADD_KEY + this.key, texture);
      return;
    }

    const { BitmapText, Image, NineSlice, Sprite: SpriteObject } = Phaser.GameObjects;
    for (const object of everyObject(this.game.scene.getScenes(false).flatMap((scene) => scene.children.list))) {
      if (object instanceof AtlasMesh && object.texture === texture) object.reload();
      if (object instanceof BitmapText && object.texture === texture) object.setFont(object.font);
      if (!(object instanceof Image || object instanceof SpriteObject || object instanceof NineSlice)) continue;
      const before = framesBefore.get(object.frame);
      const now = before && this.#frames.get(object.frame.name);
      if (before && now) refresh(object, before, now.sprite);
      const animation = object instanceof SpriteObject ? object.anims.currentAnim : null;
      const played = animation && animationsBefore.get(animation);
      if (played && object instanceof SpriteObject) rejoin(object.anims, animation, played);
    }
  }

  /** The texture's sources are the pages, then the clear pixel, then a turned copy of each page that needs one. */
  #showPages(texture: Phaser.Textures.Texture, { manifest, pages, scale }: Loaded<Picture>): void {
    const old = this.#sources;
    const { LINEAR, NEAREST } = Phaser.Textures.FilterMode;
    const filter = this.options.filter && { linear: LINEAR, nearest: NEAREST }[this.options.filter];
    // The game may have changed the texture's filter since it was loaded.
    const scaleMode = texture.source[0]?.scaleMode ?? filter;
    this.#sources = new Map();
    const sourceOf = (picture: Picture) => {
      const source = this.#sources.get(picture) ?? old.get(picture) ?? newSource(texture, picture, scaleMode);
      source.resolution = scale;
      this.#sources.set(picture, source);
      return source;
    };
    const turn = (picture: Picture) => {
      let turned = this.#turned.get(picture);
      if (!turned || turned.rotation !== manifest.rotation) {
        turned = { rotation: manifest.rotation, picture: turnedBack(picture, manifest.rotation) };
        this.#turned.set(picture, turned);
      }
      return turned.picture;
    };

    const shown = [...pages, { picture: this.#clear, map: undefined }];
    const rotatedOn = new Set(Object.values(manifest.sprites).map((sprite) => sprite.rotated && sprite.page));
    pages.forEach(({ picture }, index) => {
      if (rotatedOn.has(index)) shown.push({ picture: turn(picture), map: undefined });
    });
    texture.source = shown.map(({ picture }) => sourceOf(picture));
    const hasMaps = pages.some(({ map }) => map);
    texture.dataSource = hasMaps ? shown.map(({ picture, map }) => sourceOf(map ?? picture)) : [];
    for (const [picture, source] of old) if (!this.#sources.has(picture)) source.destroy();
  }

  #showSprites(texture: Phaser.Textures.Texture, sprites: Map<string, Sprite>): Map<TextureFrame, FrameBefore> {
    const before = new Map<TextureFrame, FrameBefore>();
    const { width, height } = texture.source[0]!;
    const base = texture.has("__BASE") ? texture.get("__BASE") : texture.add("__BASE", 0, 0, 0, width, height)!;
    base.source = texture.source[0]!;
    base.setSize(width, height);
    const listed: Record<string, TextureFrame> = { __BASE: base };

    for (const [name, sprite] of sprites) {
      const frame = this.#frames.get(name)?.frame ?? new Phaser.Textures.Frame(texture, name, 0, 0, 0, 1, 1);
      if (!this.#frames.has(name)) this.#frames.set(name, { frame, sprite });
      listed[name] = frame;
    }
    for (const [name, known] of this.#frames) {
      before.set(known.frame, { pivot: pivotOf(known.sprite), sprite: known.sprite });
      known.sprite = sprites.get(name) ?? { ...blankOfSize(known.sprite.size), pivot: known.sprite.pivot };
      this.#aim(known.frame, known.sprite);
    }
    texture.frames = listed;
    texture.frameTotal = sprites.size + 1;
    texture.firstFrame = sprites.keys().next().value ?? "__BASE";
    return before;
  }

  /** Points a frame at its sprite's current place. The cut rectangle is in page pixels, and all else in art pixels. */
  #aim(frame: TextureFrame, sprite: Sprite): void {
    const { manifest, pages, scale } = this.#current;
    const page = pages[sprite.page ?? -1]?.picture;
    const [w, h] = page ? [sprite.w, sprite.h] : [1, 1];
    let { x = 0, y = 0 } = sprite;
    let picture = page ?? this.#clear;
    if (page && sprite.rotated) {
      picture = this.#turned.get(page)!.picture;
      [x, y] = manifest.rotation === "anticlockwise" ? [page.height - y - w, x] : [y, page.width - x - h];
    }
    frame.source = this.#sources.get(picture)!;
    frame.sourceIndex = frame.texture.source.indexOf(frame.source);
    frame.setSize(w, h, x, y);
    const [{ size, offset, borders }, art] = [sprite, (length: number) => length / scale];
    frame.setTrim(art(size[0]), art(size[1]), art(offset[0]), art(offset[1]), art(w), art(h));
    frame.customPivot = sprite.pivot !== undefined;
    [frame.pivotX, frame.pivotY] = sprite.pivot ?? [0, 0];

    // Phaser has setters that turn these three on, and none that turns them off.
    const { data } = frame as unknown as { data: { trim: boolean; scale9: boolean; is3Slice: boolean } };
    data.trim = w !== size[0] || h !== size[1] || offset[0] !== 0 || offset[1] !== 0;
    data.scale9 = data.is3Slice = false;
    if (borders) {
      const [left, top, right, bottom] = borders;
      frame.setScale9(art(left), art(top), art(w - left - right), art(h - top - bottom));
    }
  }

  /**
   * Creates or updates the animations, and returns those that were changed in place. An animation that a save removed
   * stays in the game with its old frames.
   */
  #showAnimations(animations: Map<string, Frame[]>): Map<Animation, AnimationBefore> {
    const changed = new Map<Animation, AnimationBefore>();
    const { anims, textures } = this.game;
    for (const [name, list] of animations) {
      // Phaser counts the plays after the first, and -1 is for ever.
      const repeat = (entry(this.manifest.repeats, name) ?? 0) - 1;
      const frames = list.map(({ sprite, ms }) => ({ key: this.key, frame: sprite, duration: ms }));
      const text = JSON.stringify([list, repeat]);
      if (this.#animations.get(name) === text) continue;
      this.#animations.set(name, text);

      const [key, duration] = [this.#keyOf(name), list.reduce((sum, { ms }) => sum + ms, 0)];
      const animation = anims.get(key);
      if (!animation) {
        anims.create({ key, frames, duration, repeat });
        continue;
      }
      changed.set(animation, { frameRate: animation.frameRate, repeat: animation.repeat });
      animation.frames = animation.getFrames(textures, frames);
      animation.repeat = repeat;
      animation.calculateDuration(animation, frames.length, duration, null as unknown as undefined);
    }
    return changed;
  }
}

function newSource(texture: Phaser.Textures.Texture, picture: Picture, filter: number | undefined): Source {
  const source = new Phaser.Textures.TextureSource(texture, picture as HTMLImageElement);
  if (filter !== undefined && filter !== source.scaleMode) source.setFilter(filter);
  const { glTexture } = source;
  if (!glTexture || !source.isPowerOf2) return source;
  // Phaser uses a page's own mipmaps only if the game names a mipmap filter.
  const hasMipmaps = "mipmaps" in picture && picture.mipmaps.length > 1;
  const gl = WebGLRenderingContext;
  if (hasMipmaps && glTexture.minFilter === gl.LINEAR) glTexture.minFilter = gl.LINEAR_MIPMAP_LINEAR;
  // Phaser gives power-of-two textures the repeat wrap mode, which would blend the sprites at opposite edges.
  source.setWrap(gl.CLAMP_TO_EDGE, gl.CLAMP_TO_EDGE);
  return source;
}

/**
 * Phaser's animation frames have no offset. So a frame with a `dx` or `dy` shows a shifted copy of its sprite, named
 * like "cap/0+0-1".
 */
function withShiftedSprites(manifest: Manifest): { sprites: Map<string, Sprite>; animations: Map<string, Frame[]> } {
  const sprites = new Map(Object.entries(manifest.sprites));
  const signed = (shift: number) => (shift < 0 ? `${shift}` : `+${shift}`);
  const unshifted = (frame: Frame): Frame => {
    const { dx = 0, dy = 0, ms } = frame;
    const sprite = entry(manifest.sprites, frame.sprite);
    if (!sprite || (dx === 0 && dy === 0)) return frame;
    let name = frame.sprite + signed(dx) + signed(dy);
    while (Object.hasOwn(manifest.sprites, name)) name += "+";
    sprites.set(name, { ...sprite, offset: [sprite.offset[0] + dx, sprite.offset[1] + dy] });
    return { sprite: name, ms };
  };
  const animations = Object.entries(manifest.animations).map(([name, list]) => [name, list.map(unshifted)] as const);
  return { sprites, animations: new Map(animations) };
}

/** Holds a scene's loader until an atlas is ready, so that `create` finds it. */
class AtlasFile extends Phaser.Loader.File {
  constructor(loader: Phaser.Loader.LoaderPlugin, private readonly atlas: Atlas) {
    super(loader, { type: "spritebake", key: atlas.key, cache: false });
  }

  override load(): void {
    this.state = Phaser.Loader.FILE_LOADING;
    const finish = (isLoaded: boolean) => this.loader?.nextFile(this, isLoaded);
    this.atlas.ready.then(() => finish(true), (error) => {
      console.error(error);
      finish(false);
    });
  }
}

const atlasesOfGame = new WeakMap<Phaser.Game, Map<string, Atlas>>();

/** Starts loading. The atlas follows saves until its texture is removed, or the game is destroyed. */
function start(game: Phaser.Game, key: string, module: AtlasModule, options: LoadOptions & { resolution: number }) {
  const atlases = atlasesOfGame.get(game) ?? new Map<string, Atlas>();
  atlasesOfGame.set(game, atlases);
  const known = atlases.get(key);
  if (known) return known;

  const life = new AbortController();
  const atlas = new LoadedAtlas(game, key, module, { ...options, signal: life.signal });
  const end = () => {
    if (atlases.get(key) === atlas) atlases.delete(key);
    life.abort();
  };
  game.textures.once(Phaser.Textures.Events.REMOVE_KEY + key, end);
  game.events.once(Phaser.Core.Events.DESTROY, end);
  atlas.ready.catch(end);
  atlases.set(key, atlas);
  return atlas;
}

/**
 * Loads the module from `import units from "spritebake:units"` as the texture `key`, at the scale that suits the main
 * camera's zoom. Call it in `preload`, or call it later and wait for `ready`. A second call with the same key loads
 * nothing.
 */
export function loadAtlas<SpriteName extends string, AnimationName extends string>(
  scene: Phaser.Scene, key: string, module: AtlasModule<SpriteName, AnimationName>, options: LoadOptions = {},
): Atlas<SpriteName, AnimationName> {
  const resolution = options.resolution ?? scene.cameras.main.zoom;
  const atlas = start(scene.game, key, module, { ...options, resolution });
  if (scene.sys.settings.status <= Phaser.Scenes.LOADING) scene.load.addFile(new AtlasFile(scene.load, atlas));
  return atlas as Atlas<SpriteName, AnimationName>;
}
