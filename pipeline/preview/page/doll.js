// Dresses a body from the loose sheets of a `characters` atlas, as runtime/spritebake_look.hpp does.
"use strict";

/**
 * @typedef {{body: string, skin: string, wear: Record<string, string | true>}} Look
 * @typedef {{cell: number, columns: number, walk: Record<string, number>, items: string[],
 *            moves?: Record<string, {columns: number, frames: Record<string, number>}>}} DollBody
 * @typedef {{name: string, frame_ms: number, repeat?: number}} Move
 * @typedef {object} Characters The manifest's section.
 * @property {Record<string, DollBody>} bodies
 * @property {Record<string, {slot: string, z: number, colors?: string, hide?: string[]}>} items
 * @property {Record<string, Look>} looks
 * @property {Record<string, string>} base_colors
 * @property {string[]} slots
 * @property {string[]} skin_tones
 * @property {string[]} palette
 * @property {string[]} directions
 * @property {Move[]} [moves]
 * @property {number} shade_step
 * @property {{scale: number[], add: number[]}[]} ramp
 */

const BASE_GARMENTS = ["top_tee", "bottom_shorts"];

/** @param {Atlas} atlas @returns {Characters} */
const charactersOf = (atlas) => atlas.manifest.characters;

/**
 * The four bands of a colour. It counts in thousandths, because the manifest's fractions would round some halves down.
 * @param {string} color @param {Characters["ramp"]} ramp
 */
function shadeRamp(color, ramp) {
  const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return ramp.map(({scale, add}) => channels.map((channel, at) =>
    Math.floor((channel * Math.round(scale[at] * 1000) + Math.round(add[at] * 1000) + 500) / 1000)).concat(255));
}

/** The side of a body's frames in its sheets. @param {Atlas} atlas @param {string} body */
const cellOf = (atlas, body) => Math.round(charactersOf(atlas).bodies[body].cell * (atlas.manifest.scale ?? 1));

/**
 * Draws every frame of a look in one move, in the rows of its sheets. Without moves, a row for west is added.
 * @param {HTMLCanvasElement} canvas @param {Atlas} atlas @param {Look} look @param {Move | undefined} move
 */
function composeLook(canvas, atlas, look, move) {
  const {bodies, items, directions, ramp, shade_step: step} = charactersOf(atlas);
  const cell = cellOf(atlas, look.body);
  const {columns} = (move && bodies[look.body].moves?.[move.name]) ?? bodies[look.body];
  const folder = move ? `${look.body}/${move.name}` : look.body;
  const whole = new ImageData(cell * columns, cell * directions.length);
  const scratch = penOf(sizedCanvas(whole.width, whole.height), true);
  /** @param {string} name @param {string} [color] Absent for a sheet whose pixels keep their colour. */
  const draw = (name, color) => {
    scratch.clearRect(0, 0, whole.width, whole.height);
    scratch.drawImage(atlas.bitmaps[`${folder}/${name}${color ? "_shade" : ""}.png`], 0, 0);
    const {data} = scratch.getImageData(0, 0, whole.width, whole.height);
    const bands = color && shadeRamp(color, ramp);
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] === 0) continue;
      const pixel = bands ? bands[Math.floor(data[at] / step) - 1] : data.subarray(at, at + 4);
      if (pixel) whole.data.set(pixel, at);
    }
  };
  draw("skin", look.skin);
  for (const id of BASE_GARMENTS) draw(id, String(look.wear[id]));
  draw("body");
  const worn = Object.keys(look.wear).filter((id) => !BASE_GARMENTS.includes(id));
  const hidden = worn.flatMap((id) => items[id].hide ?? []);
  for (const id of worn.filter((id) => !hidden.includes(items[id].slot)).sort((a, b) => items[a].z - items[b].z)) {
    const color = look.wear[id];
    if (color !== true) draw(id, color);
    draw(id);
  }

  canvas.width = whole.width;
  canvas.height = whole.height + (move ? 0 : cell);
  const pen = penOf(canvas);
  pen.putImageData(whole, 0, 0);
  if (move) return;
  pen.scale(-1, 1);
  for (let x = 0; x < whole.width; x += cell) {
    pen.drawImage(canvas, x, directions.indexOf("east") * cell, cell, cell, -x - cell, whole.height, cell, cell);
  }
}

/**
 * The look without what its body cannot wear, since the body may have been switched or the atlas baked again.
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
