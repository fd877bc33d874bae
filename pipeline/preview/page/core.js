// What every view shares. The page's scripts are joined into one, so a top-level name is seen by all of them.
"use strict";

/**
 * @typedef {{page?: number, x?: number, y?: number, w: number, h: number, offset: number[]}} Region
 * @typedef {Region & {size: number[], rotated?: boolean, pivot?: number[], borders?: number[], content?: number[],
 *            boxes?: Record<string, number[]>, points?: Record<string, number[]>,
 *            mesh?: {vertices: number[], triangles: number[]}}} Sprite
 * @typedef {{size: number, line_height: number, base: number, spread?: number,
 *            glyphs: Record<string, Region & {advance: number}>, kerning: Record<string, Record<string, number>>}} Font
 * @typedef {{sprite: string, ms: number, dx?: number, dy?: number}} Frame
 * @typedef {{file: string, w: number, h: number, maps?: Record<string, string>, alternatives?: Record<string, string>,
 *            alternative_maps?: Record<string, Record<string, string>>}} Page
 * @typedef {{sprites: Record<string, Sprite>, animations: Record<string, Frame[]>, pages: Page[],
 *            files: Record<string, {bytes: number}>, repeats?: Record<string, number>, scale?: number,
 *            fonts?: Record<string, Font>, [section: string]: any}} Manifest
 * @typedef {object} Origins Facts about the sprites that the output folder does not record.
 * @property {Record<string, string[]>} sources The files of each sprite.
 * @property {Record<string, string[]>} tileset_sources
 * @property {Record<string, string>} built_names For each renamed sprite, the name that its kind built.
 * @property {string[]} variants The names of the baked variants.
 * @typedef {{page: number, format: string, exact: string, losses: {name: string, decibels: number}[]}} ReducedPage
 *     `exact` names the bitmap of the page with all its colours.
 * @typedef {Origins & {name: string, version: string, kind: string, manifest: Manifest, parts: string[],
 *            changes: Record<string, string>, removed: string[], retimed: string[], renamed: Record<string, string>,
 *            changed_tilesets: Record<string, string>, reduced: ReducedPage[],
 *            bitmaps: Record<string, HTMLImageElement>}} Atlas Its images all have straight alpha.
 */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} title
 * @property {number} [rank] Tabs are sorted by it; the default is 0.
 * @property {(atlas: Atlas) => unknown} appliesTo
 * @property {(container: HTMLElement, atlas: Atlas, state: any) => (() => void) | void} render Fills the empty
 *     container, and may return a function that stops the view's timers. `state` starts empty, holds only JSON values,
 *     and survives a bake and a reload.
 */

const naturalOrder = new Intl.Collator("en", {numeric: true}).compare;

/** @type {View[]} */
const views = [];

/** @param {View} view */
function registerView(view) {
  views.push(view);
  views.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
}

/**
 * Looks up an own property. Unlike table[name], it finds nothing for an inherited name such as "constructor".
 * @template T
 * @param {Record<string, T>} table
 * @param {string} name
 */
function own(table, name) {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/**
 * Makes an element. A string child becomes text, never markup, and a child that is null or false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties] A key with a hyphen, such as aria-label, is an attribute.
 * @param {...(Node | string | null | undefined | false)} children
 */
function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) made.setAttribute(key, String(value));
    else Reflect.set(made, key, value);
  }
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * Restores the elements' scroll positions from a view's state. Returns a function that saves them there again.
 * @param {{scrolls?: ScrollToOptions[]}} state
 * @param {...HTMLElement} scrollers
 */
function restoreScrolls(state, ...scrollers) {
  scrollers.forEach((scroller, at) => scroller.scrollTo(state.scrolls?.[at] ?? {}));
  return () => void (state.scrolls = scrollers.map(({scrollLeft, scrollTop}) => ({left: scrollLeft, top: scrollTop})));
}

/** @param {number} width @param {number} height */
function sizedCanvas(width, height, label = "", zoom = 1) {
  const canvas = element("canvas", {width, height, className: "backdrop", role: "img", ariaLabel: label});
  canvas.style.width = `${width * zoom}px`;
  return canvas;
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas, willReadFrequently = false) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", {willReadFrequently}));
}

/** @param {HTMLElement} picture @param {string} caption */
const captioned = (picture, caption) => element("figure", {}, picture, element("figcaption", {}, caption));

/** The pixels of an image. @param {HTMLImageElement} image */
function pixelsOf(image) {
  const pen = penOf(sizedCanvas(image.naturalWidth, image.naturalHeight), true);
  pen.drawImage(image, 0, 0);
  return pen.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
}

/**
 * The three corners of each triangle of a sprite's mesh.
 * @param {Sprite} sprite @param {(x: number, y: number) => number[]} place Transforms a vertex of the untrimmed sprite.
 */
function trianglesOf({mesh = {vertices: [], triangles: []}}, place = (x, y) => [x, y]) {
  const corners = mesh.triangles.map((index) => place(mesh.vertices[2 * index], mesh.vertices[2 * index + 1]));
  return corners.flatMap((_, at) => (at % 3 === 0 ? [corners.slice(at, at + 3)] : []));
}

/** Polygons as the text of an SVG path. @param {number[][][]} polygons */
const pathOf = (polygons) => polygons.map((corners) => `M${corners.join("L")}z`).join("");

/**
 * Draws a sprite upright, with its untrimmed corner at (x, y).
 * @param {CanvasRenderingContext2D} context
 * @param {Atlas} atlas
 * @param {string} name
 * @param {number} x
 * @param {number} y
 */
function drawSprite(context, atlas, name, x, y) {
  const sprite = own(atlas.manifest.sprites, name);
  if (sprite?.page === undefined) return;
  const page = atlas.bitmaps[atlas.manifest.pages[sprite.page].file];
  const [w, h] = sprite.rotated ? [sprite.h, sprite.w] : [sprite.w, sprite.h];
  context.save();
  context.translate(x, y);
  if (atlas.manifest.nested) context.clip(new Path2D(pathOf(trianglesOf(sprite))));
  context.translate(sprite.offset[0], sprite.offset[1]);
  if (sprite.rotated && atlas.manifest.rotation === "anticlockwise") context.transform(0, 1, -1, 0, sprite.w, 0);
  else if (sprite.rotated) context.transform(0, -1, 1, 0, 0, sprite.h);
  context.drawImage(page, sprite.x ?? 0, sprite.y ?? 0, w, h, 0, 0, w, h);
  context.restore();
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
