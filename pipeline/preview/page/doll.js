// Dresses a body from the loose sheets of a `characters` atlas, with the composer that games use.
"use strict";

/**
 * @typedef {{body: string, skin: string, wear: Record<string, string | boolean>}} Look
 * @typedef {import("../../runtime/spritebake_look.js").Move} Move
 * @typedef {import("../../runtime/spritebake_look.js").Characters} Characters
 */

const {BASE_GARMENTS} = runtime;

/** @param {Atlas} atlas @returns {Characters} */
const charactersOf = (atlas) => atlas.manifest.characters;

/** @type {WeakMap<HTMLImageElement, ImageData>} */
const sheetPixels = new WeakMap();

/**
 * Draws every frame of a look in one move. A sheet that the rule excludes is left out.
 * @param {HTMLCanvasElement} canvas @param {Atlas} atlas @param {Look} look @param {Move | undefined} move
 */
function composeLook(canvas, atlas, look, move) {
  const characters = charactersOf(atlas);
  const {cell, moves, columns = 0} = characters.bodies[look.body];
  const width = cell * (moves?.[move?.name ?? ""]?.columns ?? columns);
  const {data, height} = runtime.compose({characters}, look, (file) => {
    const image = atlas.bitmaps[file];
    if (image && !sheetPixels.has(image)) sheetPixels.set(image, pixelsOf(image));
    return sheetPixels.get(image) ?? new ImageData(width, cell * characters.directions.length);
  }, move?.name);
  Object.assign(canvas, {width, height});
  penOf(canvas).putImageData(new ImageData(data, width, height), 0, 0);
}

/**
 * Returns the look without the items that its body lacks. The body may have been switched, or the atlas baked again.
 * @param {Characters} section @param {Partial<Look>} look @returns {Look}
 */
function wearableLook(section, look) {
  const bodies = Object.keys(section.bodies);
  const body = bodies.find((name) => name === look.body) ?? bodies[0];
  const wear = Object.entries({...section.base_colors, ...look.wear});
  const owned = wear.filter(([id]) => section.bodies[body].items.includes(id));
  const bySlot = new Map(owned.map(([id, color]) => {
    const {slot, colors, z} = section.items[id];
    const dye = color === true ? section.palette[z] ?? "#ffffff" : color;
    return [slot, [id, colors === "own" || dye]];
  }));
  return {
    body,
    skin: look.skin ?? section.skin_tones[0] ?? "#ffffff",
    wear: Object.fromEntries([...wear.filter(([id]) => BASE_GARMENTS.includes(id)), ...bySlot.values()]),
  };
}

/** @param {Characters} section @returns {Look} */
function randomLook(section) {
  /** @param {string[]} options */
  const pick = (options) => options[Math.floor(Math.random() * options.length)];
  const body = pick(Object.keys(section.bodies));
  const items = section.slots.map((slot) =>
    pick(["", ...section.bodies[body].items.filter((id) => section.items[id].slot === slot)]),
  );
  const wear = [...BASE_GARMENTS, ...items.filter(Boolean)].map((id) => [id, pick(section.palette) ?? "#ffffff"]);
  return wearableLook(section, {body, skin: pick(section.skin_tones), wear: Object.fromEntries(wear)});
}
