// An exhibit is a sprite or an animation; a sprite is shown as an animation of one frame.
"use strict";

/**
 * @typedef {{key: string, name: string, animated: boolean, frames: Frame[], change: string | undefined}} Exhibit
 * @typedef {{boxes: boolean, pivots: boolean, marks: boolean, meshes: boolean}} Guides
 */

/** @param {string} name @param {boolean} animated */
const exhibitKey = (name, animated) => `${animated ? "animation" : "sprite"} ${name}`;

/** @param {Atlas} atlas @param {string} name @param {boolean} animated @returns {Exhibit | undefined} */
function exhibitNamed(atlas, name, animated) {
  const {animations, sprites} = atlas.manifest;
  const frames = animated ? own(animations, name) : own(sprites, name) && [{sprite: name, ms: 1}];
  if (!frames) return undefined;
  const changes = new Set(frames.map(({sprite}) => own(atlas.changes, sprite)));
  const isNew = changes.size === 1 && changes.has("added");
  const isRetimed = animated && atlas.retimed.includes(name);
  const change = isRetimed ? "retimed" : isNew ? "added" : ["repainted", "adjusted"].find((one) => changes.has(one));
  return {key: exhibitKey(name, animated), name, animated, frames, change};
}

/**
 * All exhibits of an atlas: animations first, then sprites. Each group is in natural order, with walk_2 before walk_10.
 * @param {Atlas} atlas
 */
function exhibitsOf(atlas) {
  const {animations, sprites} = atlas.manifest;
  return [animations, sprites].flatMap((table) =>
    Object.keys(table).sort(naturalOrder).flatMap((name) => exhibitNamed(atlas, name, table === animations) ?? []));
}

/**
 * Where each frame's untrimmed corner lies in the box that holds them all. Pivots meet in one point, as in a game.
 * @param {Atlas} atlas
 * @param {Exhibit} exhibit
 * @param {boolean} holdsPivots Whether the box grows to hold a pivot that lies outside its sprite.
 */
function placeFrames(atlas, {frames}, holdsPivots = false) {
  const places = frames.map(({sprite, dx = 0, dy = 0}) => {
    const {size: [w, h], pivot = [0, 0]} = atlas.manifest.sprites[sprite];
    return {x: dx - Math.round(pivot[0] * w), y: dy - Math.round(pivot[1] * h), w, h};
  });
  const held = holdsPivots ? [...places, ...frames.map(({dx = 0, dy = 0}) => ({x: dx, y: dy, w: 0, h: 0}))] : places;
  const left = held.reduce((least, {x}) => Math.min(least, x), Infinity);
  const top = held.reduce((least, {y}) => Math.min(least, y), Infinity);
  return {
    corners: places.map(({x, y}) => [x - left, y - top]),
    w: held.reduce((most, {x, w}) => Math.max(most, x + w - left), 1),
    h: held.reduce((most, {y, h}) => Math.max(most, y + h - top), 1),
  };
}

/** An exhibit's play count, or 0 if it loops. @param {Atlas} atlas @param {Exhibit} exhibit */
const repeatOf = (atlas, {name, animated}) => (animated && own(atlas.manifest.repeats ?? {}, name)) || 0;

/**
 * The index of the frame that an animation shows at `time`, in milliseconds. An animation with a `repeat` count plays
 * that often, rests on its last frame for a second so that its end can be seen, and starts again.
 * @param {Frame[]} frames
 * @param {number} time
 */
function frameIndexAt(frames, time, repeat = 0) {
  const length = frames.reduce((sum, {ms}) => sum + ms, 0);
  const played = repeat > 0 ? time % (repeat * length + 1000) : time;
  if (repeat > 0 && played >= repeat * length) return frames.length - 1;
  let rest = played % length;
  return Math.max(0, frames.findIndex(({ms}) => (rest -= ms) < 0));
}

/**
 * The checkboxes for the guides that apply to an atlas.
 * @param {Atlas} atlas @param {Guides} guides @param {() => void} changed
 */
function guideControls({manifest}, guides, changed) {
  const sprites = Object.values(manifest.sprites);
  const hasMarks = sprites.some(({boxes, points}) => boxes ?? points);
  return [
    toggleControl("Trim boxes", "t", guides, "boxes", changed),
    toggleControl("Pivots", "p", guides, "pivots", changed),
    ...hasMarks ? [toggleControl("Boxes and points", "h", guides, "marks", changed)] : [],
    ...sprites.some(({mesh}) => mesh) ? [toggleControl("Meshes", "m", guides, "meshes", changed)] : [],
  ];
}

/**
 * Draws the guides that are turned on, in lines one pixel wide.
 * @param {CanvasRenderingContext2D} context Its origin is at the untrimmed corner.
 * @param {Sprite} sprite
 * @param {number} scale
 * @param {Guides} guides
 */
function drawGuides(context, sprite, scale, guides) {
  const {size, offset, w, h, pivot, borders, content, boxes = {}, points = {}} = sprite;
  /** @param {string} color @param {number[]} box */
  const outline = (color, box) => {
    const [x, y, width, height] = box.map((length) => Math.round(length * scale));
    context.strokeStyle = color;
    context.strokeRect(x - 0.5, y - 0.5, width + 1, height + 1);
  };
  if (guides.boxes) {
    outline("#565c6a", [0, 0, ...size]);
    if (borders) {
      outline("#5fd38d", [borders[0], 0, size[0] - borders[0] - borders[2], size[1]]);
      outline("#5fd38d", [0, borders[1], size[0], size[1] - borders[1] - borders[3]]);
    }
    if (content) {
      const [left, top, right, bottom] = content;
      outline("#f0c040", [left, top, size[0] - left - right, size[1] - top - bottom]);
    }
    if (w > 0) outline("#00e0ff", [...offset, w, h]);
  }
  /** @param {string} color @param {number[]} point */
  const cross = (color, point) => {
    const [x, y] = point.map((length) => Math.round(length * scale));
    context.fillStyle = color;
    context.fillRect(x - 5, y - 1, 10, 2);
    context.fillRect(x - 1, y - 5, 2, 10);
  };
  if (guides.meshes) {
    context.strokeStyle = "#7dff5e";
    context.lineJoin = "round";
    context.stroke(new Path2D(pathOf(trianglesOf(sprite, (x, y) => [x * scale, y * scale]))));
    context.lineJoin = "miter";
  }
  if (guides.marks) {
    for (const box of Object.values(boxes)) outline("#ff5a3c", box);
    for (const point of Object.values(points)) cross("#ffe53d", point);
  }
  if (guides.pivots && pivot) cross("#ff3d9a", pivot.map((share, axis) => share * size[axis]));
}

/**
 * @param {CanvasRenderingContext2D} context @param {Atlas} atlas @param {string} name
 * @param {{x: number, y: number, scale: number}} place The position of the sprite's untrimmed corner, in canvas pixels.
 * @param {Guides} guides
 */
function drawWithGuides(context, atlas, name, {x, y, scale}, guides) {
  context.imageSmoothingEnabled = scale < 1;
  context.setTransform(scale, 0, 0, scale, x, y);
  drawSprite(context, atlas, name, 0, 0);
  context.setTransform(1, 0, 0, 1, x, y);
  drawGuides(context, atlas.manifest.sprites[name], scale, guides);
  context.resetTransform();
}

/** The room around an exhibit, both sides together. */
const EXHIBIT_MARGIN = 12;

/**
 * A canvas of `width` by `height` that shows an exhibit at `zoom`, or at less if it would not fit.
 * @param {Atlas} atlas
 * @param {Exhibit} exhibit
 * @param {{width: number, height: number, zoom: number} & Guides} options
 */
function exhibitCanvas(atlas, exhibit, options) {
  const {corners, w, h} = placeFrames(atlas, exhibit, options.pivots);
  const room = Math.min((options.width - EXHIBIT_MARGIN) / w, (options.height - EXHIBIT_MARGIN) / h);
  const zoom = Math.min(options.zoom, zoomToFit(1, room), room);
  // Unless the art is shrunk, each of its pixels covers a whole number of device pixels, at any pixel ratio.
  const scale = zoom < 1 ? zoom * devicePixelRatio : Math.max(1, Math.floor(zoom * devicePixelRatio));
  const [width, height] = [options.width, options.height].map((length) => Math.round(length * devicePixelRatio));
  const canvas = element("canvas", {className: "backdrop", width, height});
  canvas.style.width = `${width / devicePixelRatio}px`;
  canvas.style.height = `${height / devicePixelRatio}px`;
  const context = penOf(canvas);

  let drawn = -1;
  /** @param {number} time */
  const paint = (time) => {
    const index = frameIndexAt(exhibit.frames, time, repeatOf(atlas, exhibit));
    if (index === drawn) return;
    drawn = index;
    const name = exhibit.frames[index].sprite;
    const x = Math.round((width - w * scale) / 2 + corners[index][0] * scale);
    const y = Math.round((height - h * scale) / 2 + corners[index][1] * scale);
    context.clearRect(0, 0, width, height);
    drawWithGuides(context, atlas, name, {x, y, scale}, options);
  };
  return {canvas, paint, zoom};
}
