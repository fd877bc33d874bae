// An exhibit is a sprite or an animation; a sprite is shown as an animation of one frame.
"use strict";

/**
 * @typedef {{key: string, name: string, animated: boolean, frames: Frame[], change: string | undefined}} Exhibit
 * @typedef {{boxes: boolean, pivots: boolean}} Guides
 */

/**
 * Animations first, then sprites, each with walk_2 before walk_10.
 * @param {Atlas} atlas
 * @returns {Exhibit[]}
 */
function exhibitsOf(atlas) {
  const {animations, sprites} = atlas.manifest;
  const {compare} = new Intl.Collator("en", {numeric: true});
  /** @param {string} name @param {boolean} animated @param {Frame[]} frames */
  const exhibit = (name, animated, frames) => {
    const changes = frames.map(({sprite}) => own(atlas.changes, sprite)).filter(Boolean);
    const alike = changes.length === frames.length && new Set(changes).size === 1;
    const change = alike ? changes[0] : changes.some((each) => each !== "moved") ? "repainted" : changes[0];
    return {key: `${animated ? "animation" : "sprite"} ${name}`, name, animated, frames, change};
  };
  return [...Object.keys(animations).sort(compare).map((name) => exhibit(name, true, animations[name])),
    ...Object.keys(sprites).sort(compare).map((name) => exhibit(name, false, [{sprite: name, ms: 1}]))];
}

/**
 * Where each frame's untrimmed corner lies in the box that holds them all. Pivots meet in one point, as in a game.
 * @param {Atlas} atlas
 * @param {Exhibit} exhibit
 */
function placeFrames(atlas, {frames}) {
  const places = frames.map(({sprite, dx = 0, dy = 0}) => {
    const {size: [w, h], pivot = [0, 0]} = atlas.manifest.sprites[sprite];
    return {x: dx - Math.round(pivot[0] * w), y: dy - Math.round(pivot[1] * h), w, h};
  });
  const left = Math.min(...places.map(({x}) => x));
  const top = Math.min(...places.map(({y}) => y));
  return {
    corners: places.map(({x, y}) => [x - left, y - top]),
    w: Math.max(1, ...places.map(({x, w}) => x + w - left)),
    h: Math.max(1, ...places.map(({y, h}) => y + h - top)),
  };
}

/** How often it plays; 0 for ever. @param {Atlas} atlas @param {Exhibit} exhibit */
const repeatOf = (atlas, {name, animated}) => (animated && own(atlas.manifest.repeats ?? {}, name)) || 0;

/**
 * The index of the frame that an animation shows at a time, in milliseconds. One that plays `repeat` times then rests
 * on its last frame for a second, so that its end can be seen, and starts again.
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
 * Outlines a sprite's untrimmed size, trimmed box and nine slices, and marks its pivot, in lines one pixel wide.
 * @param {CanvasRenderingContext2D} context Its origin is at the untrimmed corner.
 * @param {Sprite} sprite
 * @param {number} scale
 * @param {Guides} guides
 */
function drawGuides(context, {size, offset, w, h, pivot, borders, content}, scale, guides) {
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
  if (guides.pivots && pivot) {
    const [x, y] = pivot.map((share, axis) => Math.round(share * size[axis] * scale));
    context.fillStyle = "#ff3d9a";
    context.fillRect(x - 5, y - 1, 10, 2);
    context.fillRect(x - 1, y - 5, 2, 10);
  }
}

/**
 * A canvas of `width` by `height` that shows an exhibit at `zoom`, or at less if it would not fit.
 * @param {Atlas} atlas
 * @param {Exhibit} exhibit
 * @param {{width: number, height: number, zoom: number} & Guides} options
 */
function exhibitCanvas(atlas, exhibit, options) {
  const {corners, w, h} = placeFrames(atlas, exhibit);
  const margin = 12;
  const zoom = Math.min(options.zoom, zoomToFit(w, options.width - margin), zoomToFit(h, options.height - margin));
  // A pixel of art covers a whole number of the screen's, whatever their density.
  const scale = zoom < 1 ? zoom * devicePixelRatio : Math.max(1, Math.floor(zoom * devicePixelRatio));
  const [width, height] = [options.width, options.height].map((length) => Math.round(length * devicePixelRatio));
  const canvas = element("canvas", {className: "backdrop", width, height});
  canvas.style.width = `${width / devicePixelRatio}px`;
  canvas.style.height = `${height / devicePixelRatio}px`;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingEnabled = scale < 1;

  let drawn = -1;
  /** @param {number} time */
  const paint = (time) => {
    const index = frameIndexAt(exhibit.frames, time, repeatOf(atlas, exhibit));
    if (index === drawn) return;
    drawn = index;
    const name = exhibit.frames[index].sprite;
    const x = Math.round((width - w * scale) / 2 + corners[index][0] * scale);
    const y = Math.round((height - h * scale) / 2 + corners[index][1] * scale);
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(scale, 0, 0, scale, x, y);
    drawSprite(context, atlas, name, 0, 0);
    context.setTransform(1, 0, 0, 1, x, y);
    drawGuides(context, atlas.manifest.sprites[name], scale, options);
  };
  return {canvas, paint, zoom};
}
