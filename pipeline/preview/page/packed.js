// What lies where on an atlas's pages, and the outlines that show it.
"use strict";

/**
 * @typedef {{names: string[], page: number, x: number, y: number, w: number, h: number, triangles: number[][][]}}
 *     PackedBox The rectangle and mesh of a sprite or a glyph, in page pixels. Equal sprites share one box.
 */

/** The boxes of all sprites and glyphs, the largest first. @param {Manifest} manifest */
function packedBoxes({sprites, fonts = {}, rotation}) {
  const glyphs = Object.entries(fonts).flatMap(([name, font]) => Object.entries(font.glyphs).map(([character, glyph]) =>
    /** @type {[string, Sprite]} */ ([`${name} ${character}`, {...glyph, size: [glyph.w, glyph.h]}])));
  /** @type {Map<string, PackedBox>} */
  const boxes = new Map();
  for (const [name, sprite] of [...Object.entries(sprites), ...glyphs]) {
    const {page, x = 0, y = 0, w, h, rotated, offset: [left, top]} = sprite;
    if (page === undefined) continue;
    const triangles = trianglesOf(sprite, (across, down) => {
      const [u, v] = [across - left, down - top];
      return !rotated ? [x + u, y + v] : rotation === "anticlockwise" ? [x + v, y + w - u] : [x + h - v, y + u];
    });
    // Different nested sprites can share a corner, or even a whole box, so the key includes the mesh.
    const key = `${page} ${x} ${y} ${triangles}`;
    const box = boxes.get(key) ?? {names: [], page, x, y, w: rotated ? h : w, h: rotated ? w : h, triangles};
    box.names.push(name);
    boxes.set(key, box);
  }
  return [...boxes.values()].sort((a, b) => b.w * b.h - a.w * a.h);
}

/** @param {PackedBox} box */
const boxName = ({names}) => (names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0]);

/**
 * Whether a point of the page lies in the box or, if sprites are nested, under its mesh.
 * @param {PackedBox} box @param {number[]} point @param {boolean} isNested
 */
function boxHolds({x, y, w, h, triangles}, [across, down], isNested) {
  /** @param {number[]} a @param {number[]} b */
  const isRightOf = (a, b) => (b[0] - a[0]) * (down - a[1]) >= (b[1] - a[1]) * (across - a[0]);
  return across >= x && across < x + w && down >= y && down < y + h && (!isNested || triangles.length === 0 ||
    triangles.some(([a, b, c]) => isRightOf(a, b) && isRightOf(b, c) && isRightOf(c, a)));
}

/**
 * Outlines all the boxes with one SVG path, which stays sharp and cheap at any zoom. For the class "mesh", the path
 * outlines their triangles instead.
 * @param {string} className @param {{w: number, h: number}} page @param {PackedBox[]} boxes
 */
function boxOutlines(className, page, boxes) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", `0 0 ${page.w} ${page.h}`);
  path.setAttribute("class", className);
  path.setAttribute("d", boxes.map(({x, y, w, h, triangles}) =>
    className === "mesh" ? pathOf(triangles) : `M${x} ${y}h${w}v${h}h${-w}z`).join(""));
  svg.append(path);
  return svg;
}

/** A pane that scrolls and zooms an atlas page. Two panes that follow each other always show the same place. */
class PagePane {
  caption = element("small", {className: "muted"});
  sheet = element("div", {className: "sheet backdrop"});
  table = element("div", {className: "table", tabIndex: 0, "aria-label": "Layout"}, this.sheet);
  root = element("div", {className: "pane"}, this.caption, this.table);
  #zoom = 1;

  /** @param {PagePane} other */
  follow(other) {
    other.table.addEventListener("scroll", () => this.copyPlace(other));
  }

  /** @param {PagePane} other */
  copyPlace({root, table: {scrollLeft, scrollTop}}) {
    // Panes may differ by a pixel in width. Ignore such a gap, or they would keep scrolling each other.
    const gap = Math.max(Math.abs(this.table.scrollLeft - scrollLeft), Math.abs(this.table.scrollTop - scrollTop));
    if (!root.hidden && !this.root.hidden && gap > 1) this.table.scrollTo(scrollLeft, scrollTop);
  }

  /** @param {Page} page @param {number} zoom @param {Element[]} layers */
  draw({w, h}, zoom, layers) {
    this.#zoom = zoom;
    Object.assign(this.sheet.style, {width: `${w * zoom}px`, height: `${h * zoom}px`,
      imageRendering: zoom < 1 ? "auto" : "pixelated"});
    this.sheet.replaceChildren(...layers);
  }

  /** The page's pixel at a place in the window. @param {number} x @param {number} y */
  pixelAt(x, y) {
    const {left, top} = this.sheet.getBoundingClientRect();
    return [(x - left - this.sheet.clientLeft) / this.#zoom, (y - top - this.sheet.clientTop) / this.#zoom];
  }

  /** The page's pixel that is in the middle of the pane. */
  get centre() {
    const {left, top} = this.table.getBoundingClientRect();
    return this.pixelAt(left + this.table.clientWidth / 2, top + this.table.clientHeight / 2);
  }

  set centre([x, y]) {
    const [across, down] = this.centre;
    this.table.scrollBy((x - across) * this.#zoom, (y - down) * this.#zoom);
  }
}
