// The views of pelts, layers, hats and textures, and the controls that they share with the wardrobe.
"use strict";

/**
 * @typedef {{name: string, values: string[]}} GridAxis
 * @typedef {{playing: boolean, zoom: number, [choice: string]: any}} Choices A view's state.
 */

// A grid shows a part of itself at a time, so that its cost does not grow with the atlas.
const GRID_MOST_LINES = 32;
const GRID_MOST_PIXELS = 16e6;

const naturalOrder = new Intl.Collator("en", {numeric: true}).compare;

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

/**
 * A labelled menu, in which "" reads "none".
 * @param {string} label @param {string[]} values @param {string} chosen @param {(value: string) => void} choose
 */
function choiceField(label, values, chosen, choose) {
  const select = element("select", {ariaLabel: label, onchange: () => choose(select.value)});
  for (const value of values) select.add(new Option(value || "none", value, false, value === chosen));
  return element("label", {}, element("span", {className: "kind-label"}, label), select);
}

/** @param {HTMLElement} parent @param {HTMLElement[]} children */
function replaceKeepingFocus(parent, children) {
  const label = parent.contains(document.activeElement) && document.activeElement?.ariaLabel;
  parent.replaceChildren(...children);
  const heir = label && [...parent.querySelectorAll("[aria-label]")].find((control) => control.ariaLabel === label);
  if (heir instanceof HTMLElement) heir.focus();
}

/** Plays animations on one clock, and owns the switch that stops them. */
class Projector {
  /** @type {(() => void)[]} */
  #reels = [];
  #request = 0;
  #time = 0;
  #state;

  /** @param {Choices} state */
  constructor(state) {
    this.#state = state;
    state.playing ??= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.control = toggleControl("Animate", "a", state, "playing", () => this.#schedule());
  }

  /**
   * @param {HTMLCanvasElement} canvas @param {Frame[]} frames
   * @param {(pen: CanvasRenderingContext2D, frame: number) => void} draw
   */
  play(canvas, frames, draw, repeat = 0) {
    const pen = penOf(canvas);
    let shown = -1;
    const reel = () => {
      const frame = frameIndexAt(frames, this.#time, repeat);
      if (frame === shown) return;
      shown = frame;
      pen.clearRect(0, 0, canvas.width, canvas.height);
      draw(pen, frame);
    };
    reel();
    if (frames.length < 2) return;
    this.#reels.push(reel);
    this.control.hidden = false;
    this.#schedule();
  }

  clear() {
    this.#reels = [];
    this.control.hidden = true;
    this.#schedule();
  }

  #schedule() {
    cancelAnimationFrame(this.#request);
    if (!this.#state.playing || this.#reels.length === 0) return;
    this.#request = requestAnimationFrame((time) => {
      this.#time = time;
      for (const reel of this.#reels) reel();
      this.#schedule();
    });
  }
}

/** A view that is a bar of menus over what they choose, built anew after each choice. */
class Showcase {
  /** @type {HTMLElement[]} */
  #fields = [];
  #bar = element("div", {className: "toolbar"});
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

  /** @param {HTMLElement} container */
  show(container) {
    container.append(element("div", {className: "kind-view"}, this.#bar, this.#stage));
    this.#refresh();
    this.#stage.scrollTo(this.#state.scroll ?? {});
    return () => {
      this.#state.scroll = {left: this.#stage.scrollLeft, top: this.#stage.scrollTop};
      this.projector.clear();
    };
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
    const {corners, w, h} = placeFrames(this.atlas, exhibit);
    const canvas = sizedCanvas(w, h, name, zoom);
    canvas.title = change ? `${name} (${change})` : name;
    if (change) canvas.classList.add(change);
    this.projector.play(canvas, frames, (pen, at) => {
      drawSprite(pen, this.atlas, frames[at].sprite, corners[at][0], corners[at][1]);
    }, repeatOf(this.atlas, exhibit));
    return canvas;
  }

  /**
   * @param {GridAxis} rows @param {GridAxis} columns
   * @param {(row: string, column: string) => Exhibit | undefined} cellAt
   */
  grid(rows, columns, cellAt) {
    const first = cellAt(rows.values[0], columns.values[0]);
    const {w, h} = first ? placeFrames(this.atlas, first) : {w: 1, h: 1};
    const zoom = this.zoom(zoomToFit(w, Math.max(w, columns.values.length > 8 ? 100 : 128)));
    const most = Math.min(GRID_MOST_LINES, Math.ceil(Math.sqrt(GRID_MOST_PIXELS / (w * h))));
    const down = this.part(`Range of ${rows.name}`, rows.values, most);
    const across = this.part(`Range of ${columns.name}`, columns.values, most);
    const head = element("tr", {}, element("td", {}), ...across.map((name) => element("th", {scope: "col"}, name)));
    const lines = down.map((row) => {
      const cells = across.map((column) => cellAt(row, column));
      const pictures = cells.map((cell) => element("td", {}, cell ? this.picture(cell, zoom) : ""));
      return element("tr", {}, element("th", {scope: "row"}, row), ...pictures);
    });
    return element("table", {className: "kind-grid"}, element("thead", {}, head), element("tbody", {}, ...lines));
  }

  #refresh() {
    this.#fields = [];
    this.projector.clear();
    this.#stage.replaceChildren(...this.#build(this));
    const zoom = zoomControl(this.#state, () => this.#refresh());
    replaceKeepingFocus(this.#bar, [...this.#fields, zoom, this.projector.control]);
  }
}

/**
 * An animation, or else a sprite. A move on the page does not show in a grid, so it is not marked.
 * @param {Atlas} atlas @param {string} name @param {boolean} animated @returns {Exhibit | undefined}
 */
function gridCell(atlas, name, animated) {
  const {animations, sprites} = atlas.manifest;
  const frames = animated ? own(animations, name) : own(sprites, name) && [{sprite: name, ms: 1}];
  const change = frames?.map(({sprite}) => own(atlas.changes, sprite)).find((each) => each && each !== "moved");
  return frames && {key: name, name, animated, frames, change};
}

/**
 * A grid of the sprites that a name such as "slime/{palette}/{mood}" makes, with menus for the axes that it has no room
 * for. An axis of frames is played.
 * @param {Showcase} showcase @param {string} pattern @param {GridAxis[]} allAxes
 */
function axisGrid(showcase, pattern, allAxes) {
  const {atlas} = showcase;
  const axes = allAxes.filter((axis) => pattern.includes(`{${axis.name}}`));
  const place = new Map(axes.map((axis) => [axis.name, axis.values[0]]));
  /** @param {Map<string, string>} values */
  const nameAt = (values) => pattern.replace(/\{([^{}]*)\}/g, (whole, axis) => values.get(axis) ?? whole);

  const animations = new Map(
    Object.entries(atlas.manifest.animations).map(([name, frames]) => [frames[0]?.sprite, {name, frames}]),
  );
  const second = animations.get(nameAt(place))?.frames[1]?.sprite;
  const frameAxis = axes.find((axis) => second && nameAt(new Map(place).set(axis.name, axis.values[1])) === second);
  const plays = frameAxis && showcase.choose("Frames", ["played", "apart"]) === "played";

  let free = axes.filter((axis) => !plays || axis !== frameAxis);
  /** @param {string} label @param {(names: string[]) => string | undefined} prefer @returns {GridAxis} */
  const take = (label, prefer) => {
    const names = free.map((axis) => axis.name);
    const name = showcase.choose(label, names, prefer(names));
    const taken = free.find((axis) => axis.name === name);
    free = free.filter((axis) => axis !== taken);
    return taken ?? {name: "", values: [""]};
  };
  const columns = take("Columns", (names) => (names.includes("palette") ? "palette" : names[1]));
  const rows = take("Rows", (names) => names[0]);
  for (const axis of free) place.set(axis.name, showcase.choose(`Which ${axis.name}`, axis.values));

  /** @param {string} row @param {string} column */
  const cellAt = (row, column) => {
    const name = nameAt(new Map(place).set(rows.name, row).set(columns.name, column));
    const animation = plays ? animations.get(name) : undefined;
    return gridCell(atlas, animation?.name ?? name, Boolean(animation));
  };
  return showcase.grid(rows, columns, cellAt);
}

/** @param {Atlas} atlas */
const peltNames = (atlas) => Object.keys(atlas.manifest.sprites).map((name) => name.split("/"));

registerView({
  id: "pelts",
  title: "Pelts",
  // A list of cats has no axes: its sprites go by their ids.
  appliesTo: (atlas) => atlas.kind === "pelts" && peltNames(atlas).some((parts) => parts.length === 3),
  render(container, atlas, state) {
    const names = peltNames(atlas).filter((parts) => parts.length === 3);
    const axes = ["pelt", "palette", "pose"].map((name, at) => ({
      name,
      values: [...new Set(names.map((parts) => parts[at]))].sort(naturalOrder),
    }));
    return new Showcase(atlas, state, (view) => [axisGrid(view, "{pelt}/{palette}/{pose}", axes)]).show(container);
  },
});

registerView({
  id: "layers",
  title: "Layers",
  appliesTo: (atlas) => atlas.manifest.layers?.names.length > 0,
  render(container, atlas, state) {
    /** @type {{axes: GridAxis[], names: string[]}} */
    const {axes, names} = atlas.manifest.layers;
    return new Showcase(atlas, state, (view) => [axisGrid(view, view.choose("Name", names), axes)]).show(container);
  },
});

registerView({
  id: "hats",
  title: "Hats",
  appliesTo: (atlas) => Object.keys(atlas.manifest.hats?.hats ?? {}).length > 0,
  render(container, atlas, state) {
    /** @type {{hats: Record<string, {teams: string[]}>, worn: boolean}} */
    const {hats, worn} = atlas.manifest.hats;
    const names = Object.keys(hats).sort(naturalOrder);
    const colored = names.filter((name) => hats[name].teams.length > 0);
    const plain = names.filter((name) => hats[name].teams.length === 0);
    /** @param {string} name */
    const cell = (name) => /** @type {Exhibit} */ (gridCell(atlas, name, true));
    /** @param {Showcase} view */
    const build = (view) => {
      /** @type {HTMLElement[]} */
      const parts = [];
      if (!worn) parts.push(element("p", {className: "muted"}, 'To see these worn, name a wearer in "on".'));
      if (colored.length > 0) {
        const teams = {name: "teams", values: hats[colored[0]].teams};
        const grid = view.grid({name: "hats", values: colored}, teams, (hat, team) => cell(`${hat}/${team}`));
        parts.push(element("h3", {}, "In each team's colour"), grid);
      }
      if (plain.length > 0) {
        const shown = view.part("Range of plain hats", plain, 8 * GRID_MOST_LINES);
        const figures = shown.map((name) => captioned(view.picture(cell(name), view.zoom(3)), name));
        parts.push(element("h3", {}, "The same for all"), element("div", {className: "kind-gallery"}, ...figures));
      }
      return parts;
    };
    return new Showcase(atlas, state, build).show(container);
  },
});

/** @param {Showcase} view @param {string} name */
function tiledTexture(view, name) {
  const [width, height] = view.atlas.manifest.sprites[name].size;
  const counts = [1, 2, 3, 4, 6, 8].filter((count) => count === 1 || count ** 2 * width * height <= GRID_MOST_PIXELS);
  /** @param {string} label @param {number} fitting */
  const repeats = (label, fitting) =>
    Number(view.choose(label, counts.map(String), String(counts.filter((count) => count <= fitting).at(-1))));
  const [across, down] = [repeats("Across", Math.max(2, 1060 / width)), repeats("Down", Math.max(2, 600 / height))];
  const gap = view.choose("Edges", ["joined", "apart"]) === "apart" ? 2 : 0;
  const zoom = view.zoom(Math.max(1, zoomToFit(width * across, 640)));
  const canvas = sizedCanvas((width + gap) * across - gap, (height + gap) * down - gap, `${name}, tiled`, zoom);
  for (let tile = 0; tile < across * down; tile++) {
    const [column, row] = [tile % across, Math.floor(tile / across)];
    drawSprite(penOf(canvas), view.atlas, name, column * (width + gap), row * (height + gap));
  }
  return captioned(canvas, `${name}, ${width} × ${height}`);
}

registerView({
  id: "textures",
  title: "Tiled",
  appliesTo: (atlas) => Boolean(atlas.manifest.textures) && Object.keys(atlas.manifest.sprites).length > 0,
  render(container, atlas, state) {
    /** @type {{sizes: Record<string, number[]>}} */
    const {sizes} = atlas.manifest.textures;
    const smallestFirst = Object.keys(sizes).sort((a, b) => sizes[a][0] * sizes[a][1] - sizes[b][0] * sizes[b][1]);
    // The section leaves the pairs out, so the types come from the sprites' names.
    const suffix = `/${smallestFirst[0]}`;
    const names = Object.keys(atlas.manifest.sprites).filter((name) => name.endsWith(suffix));
    const types = names.map((name) => name.slice(0, -suffix.length)).sort(naturalOrder);
    /** @param {Showcase} view */
    const build = (view) => [tiledTexture(view, `${view.choose("Type", types)}/${view.choose("Size", smallestFirst)}`)];
    return new Showcase(atlas, state, build).show(container);
  },
});
