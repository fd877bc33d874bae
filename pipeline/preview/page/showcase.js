// The layout shared by the views of pelts, layers, hats, textures, tilesets and fonts: a bar of menus above the
// pictures that they choose.
"use strict";

/**
 * @typedef {{name: string, values: string[]}} GridAxis
 * @typedef {{playing: boolean, zoom: number, query: string, selected?: string, cell?: string[],
 *            scrolls?: ScrollToOptions[], [choice: string]: any} & Guides} Choices A view's state. `cell` is the row
 *     and the column of the selected picture.
 */

// A grid shows a part of itself at a time, so that its cost does not grow with the atlas.
const GRID_MOST_LINES = 32;
const GRID_MOST_PIXELS = 16e6;

/** A view's menus and pictures. Both are rebuilt after each choice. */
class Showcase {
  /** @type {HTMLElement[]} */
  #fields = [];
  /** @type {HTMLCanvasElement[]} The pictures that can be selected. */
  #pictures = [];
  #menus = element("span", {className: "kind-menus"});
  #status = element("span", {className: "muted tally", role: "status"});
  #stage = element("div", {className: "kind-stage", tabIndex: 0, role: "group", ariaLabel: "Pictures"});
  /** @type {Map<HTMLCanvasElement, string[]>} The row and the column of each picture in a grid. */
  #cells = new Map();
  #state;
  #build;

  /** @param {Atlas} atlas @param {Choices} state @param {(showcase: Showcase) => HTMLElement[]} build */
  constructor(atlas, state, build) {
    this.atlas = atlas;
    this.projector = new Projector(state);
    this.#state = state;
    this.#build = build;
  }

  /**
   * @param {HTMLElement} container
   * @param {boolean} isOnePicture Such a view has nothing to search or select.
   * @param {HTMLElement[]} controls The view's own extra controls for the toolbar.
   */
  show(container, isOnePicture = false, ...controls) {
    const state = this.#state;
    Object.assign(state, {query: "", boxes: false, pivots: false, marks: false, meshes: false,
      .../** @type {object} */ (state)});
    const bar = element("div", {className: "toolbar"}, ...controls, this.#menus);
    if (!isOnePicture) {
      bar.prepend(searchControl("Search names", state, () => this.#search(), () => this.#stage.focus()));
      bar.append(...guideControls(this.atlas, state, () => this.refresh()), this.projector.control, this.#status);
      this.#stage.dataset.hears = SELECTING_KEYS.join(" ");
      this.#stage.onkeydown = (event) => this.#move(event);
    }
    container.append(element("div", {className: "kind-view"}, bar, this.#stage));
    this.refresh();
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
      this.refresh();
    };
    if (values.length > 1) this.#fields.push(choiceField(label, values, chosen, change));
    return /** @type {string} */ (chosen);
  }

  /** Sets a menu as if its value had been chosen. @param {string} label @param {string} value */
  settle(label, value) {
    this.#state[`choice ${label}`] = value;
  }

  /** Adds the Variant menu, and returns the chosen variant's name suffix: "@NAME", or "" for none. */
  variant() {
    const name = this.choose("Variant", ["", ...this.atlas.variants]);
    return name && `@${name}`;
  }

  /**
   * Splits the values into ranges of `most`, adds a menu of those, and returns the chosen range. The default is the
   * range that contains `held`.
   * @param {string} label @param {string[]} values @param {number} most
   */
  part(label, values, most, held = values[0]) {
    const parts = [];
    for (let at = 0; at < values.length; at += most) parts.push(values.slice(at, at + most));
    const names = parts.map((part) => (part.length > 1 ? `${part[0]} to ${part.at(-1)}` : part[0]));
    return parts[names.indexOf(this.choose(label, names, names[Math.floor(values.indexOf(held) / most)]))] ?? [];
  }

  /** Returns the current zoom. Each `subject` keeps a zoom of its own. @param {number} preferred */
  zoom(preferred, subject = "") {
    const state = this.#state;
    if (state.zoomed !== subject) {
      state[`zoom ${state.zoomed}`] = state.zoom;
      Object.assign(state, {zoomed: subject, zoom: state[`zoom ${subject}`] ?? preferred});
    }
    return state.zoom;
  }

  /** @param {Exhibit} exhibit @param {number} zoom */
  picture(exhibit, zoom) {
    const {name, frames, change} = exhibit;
    const guides = this.#state;
    const {corners, w, h} = placeFrames(this.atlas, exhibit, guides.pivots);
    const hasGuides = guides.boxes || guides.pivots || guides.marks || guides.meshes;
    // Guides are finer than the art's pixels and reach past its edge.
    const [scale, margin] = hasGuides ? [Math.min(zoom, 4), 6] : [1, 0];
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
   * @param {(row: string, column: string) => (Exhibit & {built: string}) | undefined} cellAt The search also looks
   *     at `built`, the name that the cell has before any renaming.
   */
  grid(rows, columns, cellAt) {
    const {words} = this;
    /** @param {string} row @param {string} column */
    const foundAt = (row, column) =>
      [cellAt(row, column)].find((cell) => cell && (hasWords(cell.name, words) || hasWords(cell.built, words)));
    const foundRows = rows.values.filter((row) => columns.values.some((column) => foundAt(row, column)));
    const foundColumns = columns.values.filter((column) => foundRows.some((row) => foundAt(row, column)));
    const first = foundColumns.map((column) => foundAt(foundRows[0], column)).find(Boolean);
    if (!first) return element("p", {className: "empty"}, "Nothing matches.");

    const {w, h} = placeFrames(this.atlas, first);
    const zoom = this.zoom(zoomToFit(w, Math.max(w, columns.values.length > 8 ? 100 : 128)));
    const most = Math.min(GRID_MOST_LINES, Math.ceil(Math.sqrt(GRID_MOST_PIXELS / (w * h))));
    const down = this.part(`Range of ${rows.name}`, foundRows, most, this.#state.cell?.[0]);
    const across = this.part(`Range of ${columns.name}`, foundColumns, most, this.#state.cell?.[1]);
    const head = element("tr", {}, element("td", {}), ...across.map((name) => element("th", {scope: "col"}, name)));
    const lines = down.map((row) => {
      const pictures = across.map((column) => {
        const cell = foundAt(row, column);
        const picture = cell && this.picture(cell, zoom);
        if (picture) this.#cells.set(picture, [row, column]);
        return element("td", {}, picture);
      });
      return element("tr", {}, element("th", {scope: "row"}, row), ...pictures);
    });
    return element("table", {className: "kind-grid"}, element("thead", {}, head), element("tbody", {}, ...lines));
  }

  refresh() {
    this.#cells.clear();
    this.#fields = [];
    this.#pictures = [];
    this.projector.clear();
    this.#stage.replaceChildren(...this.#build(this));
    const zoom = this.#state.zoom ? [zoomControl(this.#state, () => this.refresh())] : [];
    replaceKeepingFocus(this.#menus, [...this.#fields, ...zoom]);
    this.#mark();
  }

  /** Selects what the search finds, and shows the part of the grid that has it. */
  #search() {
    for (const key of Object.keys(this.#state)) if (key.startsWith("choice Range of ")) delete this.#state[key];
    this.refresh();
    const exact = this.#pictures.find((picture) => picture.ariaLabel?.toLowerCase() === this.words.join(" "));
    const found = exact ?? this.#selected();
    if (found) this.#select(found);
  }

  /** The selected picture. If a menu has replaced every picture, the one in the same cell is selected. */
  #selected() {
    const {selected, cell = []} = this.#state;
    return this.#pictures.find((picture) => picture.ariaLabel === selected) ??
      this.#pictures.find((picture) => this.#cells.get(picture)?.every((value, at) => value === cell[at])) ??
      this.#pictures.at(0);
  }

  #mark() {
    const selected = this.#selected();
    for (const picture of this.#pictures) picture.classList.toggle("selected", picture === selected);
    this.#status.textContent = selected?.title ?? "";
  }

  /** @param {HTMLCanvasElement} picture */
  #select(picture) {
    Object.assign(this.#state, {selected: picture.ariaLabel, cell: this.#cells.get(picture)});
    this.#mark();
    picture.scrollIntoView({block: "nearest", inline: "nearest"});
  }

  /**
   * Returns the picture nearest to the point `down` pixels below the middle of `from`. Only the rows below `from` are
   * searched, or the rows above it if `down` is negative.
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
