// The frame of the views of pelts, layers, hats, textures and tilesets: a bar of menus over what they choose.
"use strict";

/**
 * @typedef {{name: string, values: string[]}} GridAxis
 * @typedef {{playing: boolean, zoom: number, query: string, selected?: string, scrolls?: ScrollToOptions[],
 *            [choice: string]: any} & Guides} Choices A view's state.
 */

// A grid shows a part of itself at a time, so that its cost does not grow with the atlas.
const GRID_MOST_LINES = 32;
const GRID_MOST_PIXELS = 16e6;

/** It is built anew after each choice. */
class Showcase {
  /** @type {HTMLElement[]} */
  #fields = [];
  /** @type {HTMLCanvasElement[]} Those that can be selected. */
  #pictures = [];
  #menus = element("span", {className: "kind-menus"});
  #status = element("span", {className: "muted tally", role: "status"});
  #stage = element("div", {className: "kind-stage", tabIndex: 0, role: "group", ariaLabel: "Pictures"});
  #state;
  #build;

  /** @param {Atlas} atlas @param {Choices} state @param {(showcase: Showcase) => HTMLElement[]} build */
  constructor(atlas, state, build) {
    this.atlas = atlas;
    this.projector = new Projector(state);
    this.#state = state;
    this.#build = build;
  }

  /** A view of one picture has nothing to search or select. @param {HTMLElement} container */
  show(container, isOnePicture = false) {
    const state = this.#state;
    Object.assign(state, {query: "", boxes: false, pivots: false, .../** @type {object} */ (state)});
    const refresh = () => this.#refresh();
    const bar = element("div", {className: "toolbar"}, this.#menus);
    if (!isOnePicture) {
      bar.prepend(searchControl("Search names", state, refresh, () => this.#stage.focus()));
      bar.append(toggleControl("Trim boxes", "t", state, "boxes", refresh),
        toggleControl("Pivots", "p", state, "pivots", refresh), this.projector.control, this.#status);
      this.#stage.dataset.hears = SELECTING_KEYS.join(" ");
      this.#stage.onkeydown = (event) => this.#move(event);
    }
    container.append(element("div", {className: "kind-view"}, bar, this.#stage));
    this.#refresh();
    const noteScrolls = restoreScrolls(state, this.#stage);
    return () => {
      noteScrolls();
      this.projector.clear();
    };
  }

  /** What is being searched for. */
  get words() {
    return wordsOf(this.#state.query);
  }

  /**
   * Adds a menu unless there is nothing to choose, and gives its value.
   * @param {string} label @param {string[]} values
   */
  choose(label, values, preferred = values[0]) {
    const key = `choice ${label}`;
    const chosen = [this.#state[key], preferred].find((value) => values.includes(value)) ?? values[0];
    /** @param {string} value */
    const change = (value) => {
      this.#state[key] = value;
      this.#refresh();
    };
    if (values.length > 1) this.#fields.push(choiceField(label, values, chosen, change));
    return /** @type {string} */ (chosen);
  }

  /** The chosen stretch of the values. @param {string} label @param {string[]} values @param {number} most */
  part(label, values, most) {
    const parts = [];
    for (let at = 0; at < values.length; at += most) parts.push(values.slice(at, at + most));
    const names = parts.map((part) => (part.length > 1 ? `${part[0]} to ${part.at(-1)}` : part[0]));
    return parts[names.indexOf(this.choose(label, names))] ?? [];
  }

  /** @param {number} preferred */
  zoom(preferred) {
    this.#state.zoom ??= preferred;
    return this.#state.zoom;
  }

  /** @param {Exhibit} exhibit @param {number} zoom */
  picture(exhibit, zoom) {
    const {name, frames, change} = exhibit;
    const guides = this.#state;
    const {corners, w, h} = placeFrames(this.atlas, exhibit, guides.pivots);
    // Guides are finer than the art's pixels and reach past its edge.
    const [scale, margin] = guides.boxes || guides.pivots ? [Math.min(zoom, 4), 6] : [1, 0];
    const [width, height] = [w, h].map((length) => Math.ceil(length * scale) + 2 * margin);
    const canvas = sizedCanvas(width, height, name, zoom / scale);
    canvas.title = change ? `${name} (${change})` : name;
    if (change) canvas.classList.add(change);
    canvas.onclick = () => this.#select(canvas);
    this.#pictures.push(canvas);
    this.projector.play(canvas, frames, (pen, at) => {
      const [x, y] = corners[at].map((length) => Math.round(length * scale) + margin);
      drawWithGuides(pen, this.atlas, frames[at].sprite, {x, y, scale}, guides);
    }, repeatOf(this.atlas, exhibit));
    return canvas;
  }

  /**
   * A table of the cells that the search finds.
   * @param {GridAxis} rows @param {GridAxis} columns
   * @param {(row: string, column: string) => Exhibit | undefined} cellAt
   */
  grid(rows, columns, cellAt) {
    const first = cellAt(rows.values[0], columns.values[0]);
    const {w, h} = first ? placeFrames(this.atlas, first) : {w: 1, h: 1};
    const zoom = this.zoom(zoomToFit(w, Math.max(w, columns.values.length > 8 ? 100 : 128)));
    const most = Math.min(GRID_MOST_LINES, Math.ceil(Math.sqrt(GRID_MOST_PIXELS / (w * h))));
    const {words} = this;
    /** @param {string} row @param {string} column */
    const foundAt = (row, column) => [cellAt(row, column)].find((cell) => cell && hasWords(cell.name, words));
    const foundRows = rows.values.filter((row) => columns.values.some((column) => foundAt(row, column)));
    const foundColumns = columns.values.filter((column) => foundRows.some((row) => foundAt(row, column)));
    if (foundRows.length === 0) return element("p", {className: "empty"}, "Nothing matches.");

    const down = this.part(`Range of ${rows.name}`, foundRows, most);
    const across = this.part(`Range of ${columns.name}`, foundColumns, most);
    const head = element("tr", {}, element("td", {}), ...across.map((name) => element("th", {scope: "col"}, name)));
    const lines = down.map((row) => {
      const cells = across.map((column) => foundAt(row, column));
      const pictures = cells.map((cell) => element("td", {}, cell ? this.picture(cell, zoom) : ""));
      return element("tr", {}, element("th", {scope: "row"}, row), ...pictures);
    });
    return element("table", {className: "kind-grid"}, element("thead", {}, head), element("tbody", {}, ...lines));
  }

  #refresh() {
    this.#fields = [];
    this.#pictures = [];
    this.projector.clear();
    this.#stage.replaceChildren(...this.#build(this));
    replaceKeepingFocus(this.#menus, [...this.#fields, zoomControl(this.#state, () => this.#refresh())]);
    this.#mark();
  }

  #selected() {
    return this.#pictures.find((picture) => picture.ariaLabel === this.#state.selected) ?? this.#pictures.at(0);
  }

  #mark() {
    const selected = this.#selected();
    for (const picture of this.#pictures) picture.classList.toggle("selected", picture === selected);
    this.#status.textContent = selected?.title ?? "";
  }

  /** @param {HTMLCanvasElement} picture */
  #select(picture) {
    this.#state.selected = picture.ariaLabel ?? "";
    this.#mark();
    picture.scrollIntoView({block: "nearest", inline: "nearest"});
  }

  /**
   * Of the pictures in the rows above or below one, that which is nearest to a point this far down from its middle.
   * @param {HTMLCanvasElement} from @param {number} down
   */
  #nearest(from, down) {
    const {top, bottom, left, right} = from.getBoundingClientRect();
    /** @param {DOMRect} box */
    const distance = (box) =>
      Math.hypot(box.left + box.right - left - right, box.top + box.bottom - top - bottom - 2 * down);
    const beyond = this.#pictures.map((picture) => ({picture, box: picture.getBoundingClientRect()}))
      .filter(({box}) => (down > 0 ? box.top >= bottom : box.bottom <= top));
    return beyond.sort((a, b) => distance(a.box) - distance(b.box)).at(0)?.picture;
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const [all, from, screen] = [this.#pictures, this.#selected(), this.#stage.clientHeight];
    if (!from || !SELECTING_KEYS.includes(event.key) || event.altKey) return;
    event.preventDefault();
    const at = all.indexOf(from);
    const index = own({ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: all.length - 1}, event.key);
    const down = own({ArrowUp: -1, ArrowDown: 1, PageUp: -screen, PageDown: screen}, event.key) ?? 0;
    this.#select((index === undefined ? this.#nearest(from, down) : all[index]) ?? from);
  }
}
