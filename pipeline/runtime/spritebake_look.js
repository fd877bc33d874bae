// Composes paper dolls and applies variants while a game runs. It gives the very pixels that the baker gives.
//
// It needs no other file, and runs in browsers and in Node. The npm package has it as "spritebake/runtime".
//
// MIT licence; copyright the spritebake authors.

/**
 * @typedef {{width: number, height: number, data: Uint8ClampedArray | Uint8Array}} Picture
 *   Four bytes for each pixel, with straight alpha. An ImageData is one.
 * @typedef {{body: string, skin?: string, wear?: Record<string, string | boolean>}} Look
 *   A look, as written in a rule. `wear` has a colour for each item, or true for an item in its own colours.
 * @typedef {{swap?: Record<string, string>, tint?: string}} Variant One of the manifest's `variants`.
 * @typedef {{name: string, frame_ms: number, repeat: number}} Move
 * @typedef {object} Body
 * @property {number} cell The side of a frame.
 * @property {string[]} items
 * @property {number} [columns] Without moves, the number of columns: the standing frame plus the longest walk.
 * @property {Record<string, number>} [walk] Without moves, the number of walk frames in each direction.
 * @property {Record<string, {columns: number, frames: Record<string, number>}>} [moves]
 * @typedef {object} Characters The manifest's section.
 * @property {Record<string, Body>} bodies
 * @property {Record<string, {slot: string, z: number, colors?: string, hide?: string[]}>} items
 * @property {Record<string, Required<Look>>} looks
 * @property {Record<string, string>} base_colors
 * @property {string[]} slots
 * @property {string[]} skin_tones
 * @property {string[]} palette
 * @property {string[]} directions
 * @property {Move[]} [moves]
 * @property {string} [sheets_folder]
 * @property {string[]} [excluded_sheets]
 * @property {number} shade_step
 * @property {{scale: number[], add: number[]}[]} ramp
 * @typedef {{characters?: Characters}} WithCharacters A manifest.
 * @typedef {{file: string, color?: string}} Layer A sheet, with a colour if it holds shades.
 */

/** The body's own garments. A look may colour them, and they are drawn under whatever else it wears. */
export const BASE_GARMENTS = ["top_tee", "bottom_shorts"];

/** @param {string} message @returns {never} */
function refuse(message) {
  throw new Error(`spritebake: ${message}`);
}

/**
 * Looks up an own property. A plain lookup would find an inherited one for "constructor".
 * @template Value @param {Record<string, Value> | undefined} table @param {string} name
 */
const ownEntry = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined);

/** @param {string} color @returns {[red: number, green: number, blue: number, alpha: number]} */
export function channelsOf(color) {
  if (!/^#([0-9a-f]{2}){3,4}$/i.test(color)) refuse(`"${color}" is no colour; write "#RRGGBB"`);
  const channel = (/** @type {number} */ at) => parseInt(color.slice(at, at + 2) || "ff", 16);
  return [channel(1), channel(3), channel(5), channel(7)];
}

/** The four bytes of a pixel as one number, with red in the lowest. @param {number[]} channels */
const packed = (channels) => channels.reduceRight((pixel, channel) => pixel * 256 + channel, 0);

/**
 * A picture's pixels as packed numbers. The result shares the picture's memory if that is aligned.
 * @param {Picture} picture
 */
function pixelsOf({data}) {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/**
 * The sheets that make a look, the lowest first. Throws an Error that names what the atlas lacks.
 * @param {Characters} section @param {Look} look @param {string} [move] @returns {Layer[]}
 */
function layersOf(section, look, move) {
  const body = ownEntry(section.bodies, look.body) ?? refuse(`the atlas has no body "${look.body}"`);
  if (move !== undefined && !ownEntry(body.moves, move)) refuse(`the body "${look.body}" has no move "${move}"`);
  const wear = {...section.base_colors, ...look.wear};
  const worn = Object.keys(wear).filter((id) => !BASE_GARMENTS.includes(id) && wear[id] !== false).map((id) => {
    const item = body.items.includes(id) ? section.items[id] : undefined;
    return {id, ...(item ?? refuse(`the body "${look.body}" has no item "${id}"`))};
  }).sort((one, other) => one.z - other.z);

  const folder = [section.sheets_folder, look.body, move].filter((part) => part !== undefined).join("/");
  const shades = (/** @type {string} */ id, /** @type {unknown} */ color) => ({
    file: `${folder}/${id}_shade.png`,
    color: typeof color === "string" ? color : refuse(`"${id}" takes a colour, such as "#c03030"`),
  });
  /** @type {Layer[]} */
  const layers = [
    shades("skin", look.skin ?? section.skin_tones[0] ?? "#ffffff"),
    ...BASE_GARMENTS.map((id) => shades(id, wear[id])),
    {file: `${folder}/body.png`},
  ];
  worn.forEach(({id, slot, colors}, index) => {
    const before = worn[index - 1];
    if (before?.slot === slot) refuse(`"${before.id}" and "${id}" are both in the slot "${slot}"`);
    if (worn.some(({hide}) => hide?.includes(slot))) return;
    if (colors !== "own") layers.push(shades(id, wear[id]));
    layers.push({file: `${folder}/${id}.png`});
  });
  return layers;
}

/** @type {WeakMap<Picture["data"], {places: Uint32Array, pixels: Uint32Array}>} */
const visibleParts = new WeakMap();

/**
 * A sheet's visible pixels and their indices. Most of a sheet is transparent, so they are found once and cached.
 * @param {Picture} sheet
 */
function visiblePartOf(sheet) {
  let part = visibleParts.get(sheet.data);
  if (!part) {
    const all = pixelsOf(sheet);
    const isVisible = (/** @type {number} */ pixel) => pixel >>> 24 !== 0;
    const places = Uint32Array.from(all.keys()).filter((place) => isVisible(all[place] ?? 0));
    visibleParts.set(sheet.data, (part = {places, pixels: all.filter(isVisible)}));
  }
  return part;
}

/**
 * A lookup table from a shade sheet's red value to the output pixel. It is computed in integer thousandths, since the
 * manifest's floating-point values would round some halves down.
 * @param {Characters} section @param {string} color
 */
function shadesOf({ramp, shade_step: step}, color) {
  const channels = channelsOf(color).slice(0, 3);
  const thousandths = (/** @type {number | undefined} */ share) => Math.round((share ?? 0) * 1000);
  const shades = new Uint32Array(256);
  ramp.forEach(({scale, add}, band) => {
    const mixed = channels.map((value, i) =>
      Math.floor((value * thousandths(scale[i]) + thousandths(add[i]) + 500) / 1000));
    shades[(band + 1) * step] = packed([...mixed, 255]);
  });
  return shades;
}

/** @param {WithCharacters} manifest */
const sectionOf = (manifest) => manifest.characters ?? refuse('this atlas is not of the kind "characters"');

/**
 * The direction of each row of a composed picture, from the top.
 * @param {WithCharacters} manifest
 */
export function directionsOf(manifest) {
  const {directions, moves} = sectionOf(manifest);
  return moves ? directions : [...directions, "west"];
}

/**
 * Draws every frame of a look. The result has a row for each of `directionsOf(manifest)`, and a column for each frame.
 * If the rule has no moves, column 0 is the standing frame and the others are the walk.
 * @param {WithCharacters} manifest @param {Look} look
 * @param {(file: string) => Picture | undefined} picture Gives a sheet by its path from the manifest's folder. Return
 *   the same picture each time, and do not modify it, because its visible pixels are cached.
 * @param {string} [move] One of the rule's moves. The default is "stand", if it has moves.
 * @returns {Picture & {data: Uint8ClampedArray<ArrayBuffer>}}
 */
export function compose(manifest, look, picture, move) {
  const section = sectionOf(manifest);
  move ??= section.moves?.[0]?.name;
  const layers = layersOf(section, look, move);
  const body = /** @type {Body} */ (section.bodies[look.body]);
  const {cell} = body;
  const width = cell * (body.moves?.[move ?? ""]?.columns ?? body.columns ?? 0);
  const height = cell * directionsOf(manifest).length;
  const out = new Uint32Array(width * height);

  for (const {file, color} of layers) {
    const sheet = picture(file) ?? refuse(`there is no picture for the sheet ${file}`);
    if (sheet.width !== width || sheet.height !== cell * section.directions.length)
      refuse(`the sheet ${file} does not have the size that the manifest gives`);
    const {places, pixels} = visiblePartOf(sheet);
    const shades = color === undefined ? undefined : shadesOf(section, color);
    for (let i = 0; i < places.length; i++) {
      const pixel = /** @type {number} */ (pixels[i]);
      out[/** @type {number} */ (places[i])] = shades ? /** @type {number} */ (shades[pixel & 255]) : pixel;
    }
  }

  // The sheets of a rule with no moves have no row for west, which is east mirrored.
  const [east, west] = [section.directions.indexOf("east"), section.directions.length].map((row) => row * cell * width);
  for (let start = 0; !section.moves && start < cell * width; start += cell) {
    const [from, to] = [(east ?? 0) + start + cell - 1, (west ?? 0) + start];
    for (let x = 0; x < cell; x++) out[to + x] = /** @type {number} */ (out[from - x]);
  }
  return {width, height, data: new Uint8ClampedArray(out.buffer)};
}

/**
 * A copy of the picture in a variant's colours.
 * @param {Picture} picture @param {Variant} variant @returns {Picture & {data: Uint8ClampedArray<ArrayBuffer>}}
 */
export function recolor(picture, variant) {
  const swaps = new Map(Object.entries(variant.swap ?? {}).map(([from, to]) =>
    [packed(channelsOf(from).slice(0, 3)), packed(channelsOf(to))]));
  const tint = packed(channelsOf(variant.tint ?? "#ffffff"));
  /** One channel of two pixels, multiplied. @type {(one: number, other: number, shift: number) => number} */
  const product = (one, other, shift) => ((((one >>> shift) & 255) * ((other >>> shift) & 255) + 127) / 255) << shift;
  const out = pixelsOf(picture).map((pixel) => {
    const swap = swaps.get(pixel & 0xffffff);
    if (swap !== undefined) pixel = (swap & 0xffffff) | product(pixel, swap, 24);
    const alpha = product(pixel, tint, 24);
    return alpha && alpha | product(pixel, tint, 16) | product(pixel, tint, 8) | product(pixel, tint, 0);
  });
  return {width: picture.width, height: picture.height, data: new Uint8ClampedArray(out.buffer)};
}

/**
 * In a browser, fetches and decodes every sheet of an atlas. The result is what `compose` takes as `picture`.
 * @param {WithCharacters & {files: Record<string, unknown>}} manifest The first scale's, which lists the sheets.
 * @param {(file: string) => string | undefined} address Gives the URL of a file of the atlas.
 * @returns {Promise<(file: string) => Picture | undefined>}
 */
export async function loadSheets(manifest, address) {
  const {bodies} = sectionOf(manifest);
  const files = Object.keys(manifest.files).filter((file) =>
    file.endsWith(".png") && ownEntry(bodies, file.slice(0, file.indexOf("/"))));
  const sheets = new Map(await Promise.all(files.map(async (file) => {
    const response = await fetch(address(file) ?? refuse(`there is no address for the sheet ${file}`));
    if (!response.ok) refuse(`cannot load the sheet ${file}: the server answered with status ${response.status}`);
    const bitmap = await createImageBitmap(await response.blob(), {colorSpaceConversion: "none"});
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d") ?? refuse("there is no 2D canvas");
    pen.drawImage(bitmap, 0, 0);
    return /** @type {const} */ ([file, pen.getImageData(0, 0, bitmap.width, bitmap.height)]);
  })));
  return (file) => sheets.get(file);
}
