// The Sprites view: every animation and sprite of an atlas.
"use strict";

/**
 * @typedef {{query: string, only: string, zoom: number, playing: boolean, time: number, selected: string,
 *            map: string, whole: boolean, scrolls?: ScrollToOptions[]} & Guides} SpritesState
 */
{
  const LABEL_HEIGHT = 22;
  const LARGEST_TILE = 1024;
  const LARGEST_ZOOMED = 4096;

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

  /** The atlas with a companion map in the place of its colours. @param {Atlas} atlas @param {string} map */
  const withMap = (atlas, map) => ({...atlas, bitmaps: Object.fromEntries(atlas.manifest.pages.map(
    ({file, maps = {}}) => [file, atlas.bitmaps[own(maps, map) ?? file]]))});

  /**
   * An exhibit with all its pixels, however large.
   * @param {Atlas} atlas @param {Exhibit} exhibit @param {SpritesState} state
   */
  const wholeCanvas = (atlas, exhibit, state) => {
    const {w, h} = placeFrames(atlas, exhibit, state.pivots);
    const zoom = Math.max(1, Math.min(state.zoom, zoomToFit(Math.max(w, h), LARGEST_ZOOMED)));
    const [width, height] = [w, h].map((length) => length * zoom + EXHIBIT_MARGIN);
    return exhibitCanvas(atlas, exhibit, {...state, width, height, zoom});
  };

  /** @param {HTMLElement} container @param {Atlas} atlas @param {SpritesState} state */
  const render = (container, atlas, state) => {
    const all = exhibitsOf(atlas);
    const usual = usualSize(all.map((exhibit) => placeFrames(atlas, exhibit)));
    Object.assign(state, {query: "", only: "Everything", zoom: zoomToFit(Math.max(...usual, 16), 128), playing: true,
      boxes: false, pivots: true, time: 0, selected: "", map: "", whole: false, .../** @type {object} */ (state)});

    let found = all;
    let drawn = withMap(atlas, state.map);
    let [width, height] = usual;
    /** @type {WeakMap<HTMLElement, (time: number) => void>} */
    const painters = new WeakMap();
    const panel = element("aside", {className: "panel", "aria-label": "Selected sprite"});
    const cover = element("div", {className: "cover", tabIndex: 0, "aria-label": "Full size"});
    const tally = element("span", {className: "muted tally", role: "status"});

    /** @param {number} index */
    const makeTile = (index) => {
      const {name, animated, change} = found[index];
      const {canvas, paint, zoom} = exhibitCanvas(drawn, found[index], {...state, width, height});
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
      const exhibit = found[index];
      painters.delete(panel);
      cover.hidden = !state.whole || !exhibit;
      wholeBox.dataset.keys = state.whole ? "f Escape" : "f";
      if (!exhibit) return panel.replaceChildren(element("p", {className: "empty"}, "Nothing matches."));
      const whole = state.whole ? wholeCanvas(drawn, exhibit, state) : undefined;
      cover.replaceChildren(whole?.canvas ?? "");
      const paints = [inspectExhibit(panel, drawn, exhibit, state), whole?.paint];
      /** @param {number} time */
      const paint = (time) => paints.forEach((each) => each?.(time));
      paint(state.time);
      if (exhibit.animated) painters.set(panel, paint);
    };
    const shelf = new Shelf(makeTile, (index) => {
      state.selected = found[index].key;
      inspect(index);
    });

    let request = 0;
    const tick = () => {
      if (!state.playing || !found[0]?.animated) return;
      state.time = performance.now();
      for (const holder of [panel, ...shelf.tiles.values()]) painters.get(holder)?.(state.time);
      request = requestAnimationFrame(tick);
    };
    const restock = () => {
      const words = wordsOf(state.query);
      found = all.filter(FILTERS[state.only]).filter((exhibit) =>
        words.length === 0 || hasWords([exhibit.name, ...sourcesOf(atlas, exhibit)].join("\n"), words));
      // Sprites often share their files, so a match by name hides those that match by file only.
      const named = found.filter(({name}) => hasWords(name, words));
      if (named.length > 0) found = named;
      tally.textContent = `${found.length.toLocaleString("en")} of ${all.length.toLocaleString("en")}`;

      [width, height] = usual.map((length) => Math.min(LARGEST_TILE, Math.ceil(length * state.zoom) + EXHIBIT_MARGIN));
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

    // While a search hides the selected sprite, the first match stands in for it, and Enter takes that one.
    const search = searchControl("Search names and files", state, restockAndReveal, () => {
      if (found.length > 0) shelf.select(shelf.selected);
      shelf.root.focus();
    });
    const maps = Object.keys(atlas.manifest.pages[0]?.maps ?? {});
    const mapMenu = maps.length > 0 && choiceField("Map", ["", ...maps], state.map, (map) => {
      drawn = withMap(atlas, state.map = map);
      restock();
    });
    const wholeToggle = toggleControl("Full size", "f", state, "whole", restock);
    const wholeBox = /** @type {HTMLElement} */ (wholeToggle.control);
    const only = element("select", {"aria-label": "Show"},
      ...Object.keys(FILTERS).map((name) => element("option", {selected: name === state.only}, name)));
    only.onchange = () => {
      state.only = only.value;
      restockAndReveal();
    };

    container.append(element("div", {className: "split"},
      element("div", {className: "toolbar"}, search, only, mapMenu, zoomControl(state, restockAndReveal), wholeToggle,
        toggleControl("Trim boxes", "t", state, "boxes", restock),
        toggleControl("Pivots", "p", state, "pivots", restock),
        toggleControl("Animate", "a", state, "playing", restock), tally),
      shelf.root, cover, panel));
    restock();
    state.selected ||= found[0]?.key ?? "";
    const isNew = !state.scrolls;
    const noteScrolls = restoreScrolls(state, shelf.root, cover, panel);
    if (isNew) shelf.reveal();
    else shelf.fill();
    return () => {
      noteScrolls();
      shelf.resizes.disconnect();
      cancelAnimationFrame(request);
    };
  };

  registerView({id: "sprites", title: "Sprites", rank: -2, render,
    appliesTo: ({manifest}) => !manifest.tilesets || Object.keys(manifest.sprites).length > 0});
}
