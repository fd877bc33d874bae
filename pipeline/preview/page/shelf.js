// A scrolling grid of equal tiles. Only those in sight exist, so its cost does not grow with their number.
"use strict";

class Shelf {
  static GAP = 8;
  /** @type {Map<number, HTMLElement>} The tiles that currently exist, by index. */
  tiles = new Map();
  count = 0;
  width = 1;
  height = 1;
  columns = 1;
  selected = -1;
  floor = element("div");
  root = element("div", {className: "shelf", tabIndex: 0, role: "listbox", "aria-label": "Sprites",
    "data-hears": SELECTING_KEYS.join(" ")}, this.floor);
  resizes = new ResizeObserver(() => this.#arrange());

  /**
   * @param {(index: number) => HTMLElement} makeTile
   * @param {(index: number) => void} onSelect
   */
  constructor(makeTile, onSelect) {
    this.makeTile = makeTile;
    this.onSelect = onSelect;
    this.root.addEventListener("scroll", () => this.fill());
    this.root.addEventListener("keydown", (event) => this.#move(event));
    this.resizes.observe(this.root);
  }

  /** Makes every tile anew. @param {{count: number, width: number, height: number, selected: number}} stock */
  restock({count, width, height, selected}) {
    Object.assign(this, {count, selected, width: width + Shelf.GAP, height: height + Shelf.GAP});
    this.tiles.clear();
    this.floor.replaceChildren();
    this.#arrange();
  }

  /** @param {number} index */
  select(index) {
    this.selected = index;
    this.reveal();
    this.onSelect(index);
  }

  /**
   * Returns the index of the selected tile if it is in sight, or else that of the first tile in sight. `offset` is that
   * tile's distance below the top of the viewport.
   */
  anchor() {
    const {scrollTop, clientHeight} = this.root;
    const offset = this.#topOf(this.selected) - scrollTop;
    if (offset > -this.height && offset < clientHeight) return {index: this.selected, offset};
    const index = Math.floor(scrollTop / this.height) * this.columns;
    return {index, offset: this.#topOf(index) - scrollTop};
  }

  /** Scrolls so that a tile lies this far below the top. @param {number} index @param {number} offset */
  scrollTo(index, offset) {
    this.root.scrollTop = this.#topOf(index) - offset;
    this.fill();
  }

  /** @param {number} index */
  #topOf(index) {
    return Math.floor(index / this.columns) * this.height;
  }

  /** Scrolls no further than it takes to see the selected tile. */
  reveal() {
    const top = this.#topOf(this.selected);
    const least = top + this.height + Shelf.GAP - this.root.clientHeight;
    this.root.scrollTop = Math.min(top, Math.max(least, this.root.scrollTop));
    this.fill();
  }

  #arrange() {
    this.columns = Math.max(1, Math.floor((this.root.clientWidth - Shelf.GAP) / this.width));
    this.floor.style.height = `${Math.ceil(this.count / this.columns) * this.height + Shelf.GAP}px`;
    this.fill();
  }

  /** Makes the tiles that are in sight, and drops the others. */
  fill() {
    const {scrollTop, clientHeight} = this.root;
    const first = Math.max(0, Math.floor(scrollTop / this.height) - 1) * this.columns;
    const end = Math.min(this.count, (Math.ceil((scrollTop + clientHeight) / this.height) + 1) * this.columns);
    for (const [index, tile] of this.tiles) {
      if (index >= first && index < end) continue;
      tile.remove();
      this.tiles.delete(index);
    }
    for (let index = first; index < end; index++) {
      const tile = this.tiles.get(index) ?? this.#add(index);
      tile.style.left = `${Shelf.GAP + index % this.columns * this.width}px`;
      tile.style.top = `${Shelf.GAP + this.#topOf(index)}px`;
      tile.ariaSelected = String(index === this.selected);
    }
    this.root.setAttribute("aria-activedescendant", this.tiles.get(this.selected)?.id ?? "");
  }

  /** @param {number} index */
  #add(index) {
    const tile = Object.assign(this.makeTile(index), {id: `tile-${index}`, role: "option",
      ariaPosInSet: String(index + 1), ariaSetSize: String(this.count), onclick: () => this.select(index)});
    tile.style.width = `${this.width - Shelf.GAP}px`;
    this.tiles.set(index, tile);
    this.floor.append(tile);
    return tile;
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const screen = this.columns * Math.max(1, Math.floor(this.root.clientHeight / this.height));
    const step = own({ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns,
      PageUp: -screen, PageDown: screen, Home: -this.count, End: this.count}, event.key);
    if (step === undefined || this.count === 0 || event.altKey) return;
    event.preventDefault();
    this.select(Math.max(0, Math.min(this.count - 1, this.selected + step)));
  }
}
