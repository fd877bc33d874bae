// The Sprites view: every animation and sprite of an atlas.
"use strict";

/**
 * @typedef {{query: string, only: string, zoom: number, playing: boolean, time: number, selected: string,
 *            scroll: number} & Guides} SpritesState
 */
{
  const LABEL_HEIGHT = 22;
  const LARGEST_TILE = 1024;

  /** @type {Record<string, (exhibit: Exhibit) => unknown>} */
  const FILTERS = {
    Everything: () => true,
    Animations: ({animated}) => animated,
    Sprites: ({animated}) => !animated,
    Changed: ({change}) => change,
  };

  /**
   * The width and height that nine exhibits in ten fit into, so that one giant does not make every tile huge.
   * @param {{w: number, h: number}[]} boxes
   */
  const usualSize = (boxes) => [boxes.map(({w}) => w), boxes.map(({h}) => h)].map((lengths) =>
    lengths.sort((a, b) => a - b)[Math.floor(lengths.length * 0.9)] ?? 1);

  /** @param {HTMLElement} container @param {Atlas} atlas @param {SpritesState} state */
  const render = (container, atlas, state) => {
    const all = exhibitsOf(atlas);
    const usual = usualSize(all.map((exhibit) => placeFrames(atlas, exhibit)));
    Object.assign(state, {query: "", only: "Everything", zoom: zoomToFit(Math.max(...usual, 16), 128), playing: true,
      boxes: false, pivots: true, time: 0, selected: "", scroll: 0, .../** @type {object} */ (state)});

    let found = all;
    let [width, height] = usual;
    /** @type {WeakMap<HTMLElement, (time: number) => void>} */
    const painters = new WeakMap();
    const panel = element("aside", {className: "panel", "aria-label": "Selected sprite"});
    const tally = element("span", {className: "muted tally", role: "status"});

    /** @param {number} index */
    const makeTile = (index) => {
      const {name, animated, change} = found[index];
      const {canvas, paint, zoom} = exhibitCanvas(atlas, found[index], {...state, width, height});
      const tile = element("div", {className: `exhibit ${change ?? ""}`, title: name}, canvas,
        element("span", {className: animated ? "name animated" : "name"}, element("bdi", {}, name)),
        change && element("b", {className: "badge"}, change),
        zoom < state.zoom && element("small", {}, "shrunk"));
      paint(state.time);
      if (animated) painters.set(tile, paint);
      return tile;
    };
    /** @param {number} index */
    const inspect = (index) => {
      painters.delete(panel);
      if (index < 0) return panel.replaceChildren(element("p", {className: "empty"}, "Nothing matches."));
      state.selected = found[index].key;
      const paint = inspectExhibit(panel, atlas, found[index], state);
      paint(state.time);
      if (found[index].animated) painters.set(panel, paint);
    };
    const shelf = new Shelf(makeTile, inspect);

    let request = 0;
    const tick = () => {
      if (!state.playing || !found[0]?.animated) return;
      state.time = performance.now();
      for (const holder of [panel, ...shelf.tiles.values()]) painters.get(holder)?.(state.time);
      request = requestAnimationFrame(tick);
    };
    const restock = () => {
      const words = state.query.toLowerCase().split(/\s+/).filter(Boolean);
      found = all.filter(FILTERS[state.only]).filter((exhibit) => {
        const text = words.length > 0 ? [exhibit.name, ...sourcesOf(atlas, exhibit)].join("\n").toLowerCase() : "";
        return words.every((word) => text.includes(word));
      });
      // Sprites often share their files, so a match by name hides those that match by file only.
      const named = found.filter(({name}) => words.every((word) => name.toLowerCase().includes(word)));
      if (named.length > 0) found = named;
      tally.textContent = `${found.length.toLocaleString("en")} of ${all.length.toLocaleString("en")}`;

      [width, height] = usual.map((length) => Math.min(LARGEST_TILE, Math.ceil(length * state.zoom) + 12));
      [width, height] = [Math.max(width, 104), Math.max(height, 48)];
      const selected = Math.max(found.findIndex(({key}) => key === state.selected), found.length > 0 ? 0 : -1);
      shelf.restock({count: found.length, width, height: height + LABEL_HEIGHT, selected});
      inspect(selected);
      cancelAnimationFrame(request);
      tick();
    };
    const restockAndReveal = () => {
      restock();
      shelf.reveal();
    };

    const search = element("input", {type: "search", value: state.query, placeholder: "Search names and files",
      "aria-label": "Search", "data-keys": "/"});
    search.oninput = () => {
      state.query = search.value;
      restockAndReveal();
    };
    search.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      shelf.root.focus();
    };
    const only = element("select", {"aria-label": "Show"},
      ...Object.keys(FILTERS).map((name) => element("option", {selected: name === state.only}, name)));
    only.onchange = () => {
      state.only = only.value;
      restockAndReveal();
    };

    container.append(element("div", {className: "split"},
      element("div", {className: "toolbar"}, search, only, zoomControl(state, restockAndReveal),
        toggleControl("Trim boxes", "t", state, "boxes", restock),
        toggleControl("Pivots", "p", state, "pivots", restock),
        toggleControl("Animate", "a", state, "playing", restock), tally),
      shelf.root, panel));
    restock();
    shelf.scrollTo(state.scroll);
    return () => {
      state.scroll = shelf.root.scrollTop;
      shelf.resizes.disconnect();
      cancelAnimationFrame(request);
    };
  };

  registerView({id: "sprites", title: "Sprites", rank: -2, appliesTo: () => true, render});
}
