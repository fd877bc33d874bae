// The Sprites view: every animation and sprite of an atlas.
"use strict";

/**
 * @typedef {{key: string, sprite: string, offset: number}} Anchor An exhibit, its first sprite, and how far below the
 *     top of the shelf it lay.
 * @typedef {{query: string, only: string, zoom: number, playing: boolean, time: number, selected: string,
 *            selectedSprite: string, map: string, variant: string, whole: boolean, anchor?: Anchor,
 *            scrolls?: ScrollToOptions[]} & Guides} SpritesState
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

  /**
   * The atlas with a companion map in the place of its colours, or with a variant applied that is not baked.
   * @param {Atlas} atlas @param {SpritesState} state
   */
  const asDrawn = (atlas, {map, variant}) => ({...atlas, bitmaps: Object.fromEntries(atlas.manifest.pages.map(
    ({file, maps = {}}) => {
      const colors = own(maps, map) ? undefined : own(atlas.manifest.variants ?? {}, variant);
      if (!colors) return [file, atlas.bitmaps[own(maps, map) ?? file]];
      const {data, width, height} = runtime.recolor(pixelsOf(atlas.bitmaps[file]), colors);
      const canvas = sizedCanvas(width, height);
      penOf(canvas).putImageData(new ImageData(data, width, height), 0, 0);
      return [file, /** @type {any} */ (canvas)];
    }))});

  /**
   * The index of an exhibit, which the last bake may have renamed, or -1.
   * @param {Atlas} atlas @param {Exhibit[]} exhibits @param {string} key
   * @param {string} sprite The first frame's sprite.
   */
  const follow = (atlas, exhibits, key, sprite) => {
    const index = exhibits.findIndex((exhibit) => exhibit.key === key);
    const heir = own(atlas.renamed, sprite) ?? sprite;
    return index >= 0 ? index : exhibits.findIndex(({animated, frames}) =>
      key.startsWith(exhibitKey("", animated)) && frames[0].sprite === heir);
  };

  /**
   * A canvas that shows an exhibit without shrinking it, however large it is.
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
      boxes: false, pivots: true, marks: true, meshes: false, time: 0, selected: "", selectedSprite: "", map: "",
      variant: "", whole: false, .../** @type {object} */ (state)});
    /** @param {Exhibit | undefined} exhibit */
    const choose = (exhibit) => {
      if (exhibit) Object.assign(state, {selected: exhibit.key, selectedSprite: exhibit.frames[0].sprite});
    };
    choose(all[follow(atlas, all, state.selected, state.selectedSprite)]);

    let found = all;
    let drawn = asDrawn(atlas, state);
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
      choose(found[index]);
      inspect(index);
    });

    let request = 0;
    const tick = () => {
      if (!state.playing || !found[0]?.animated) return;
      state.time = performance.now();
      for (const holder of [panel, ...shelf.tiles.values()]) painters.get(holder)?.(state.time);
      request = requestAnimationFrame(tick);
    };
    const restock = (isNewSearch = false) => {
      const words = wordsOf(state.query);
      found = all.filter(FILTERS[state.only]).filter((exhibit) =>
        words.length === 0 || hasWords([exhibit.name, ...sourcesOf(atlas, exhibit)].join("\n"), words));
      // Sprites often share their files, so a match by name hides those that match by file only.
      const named = found.filter(({name}) => hasWords(name, words));
      if (named.length > 0) found = named;
      tally.textContent = `${found.length.toLocaleString("en")} of ${all.length.toLocaleString("en")}`;

      [width, height] = usual.map((length) => Math.min(LARGEST_TILE, Math.ceil(length * state.zoom) + EXHIBIT_MARGIN));
      [width, height] = [Math.max(width, 104), Math.max(height, 48)];
      const exact = isNewSearch ? found.findIndex(({name}) => name.toLowerCase() === words.join(" ")) : -1;
      const kept = Math.max(found.findIndex(({key}) => key === state.selected), found.length > 0 ? 0 : -1);
      const selected = exact >= 0 ? exact : kept;
      shelf.restock({count: found.length, width, height: height + LABEL_HEIGHT, selected});
      inspect(selected);
      cancelAnimationFrame(request);
      tick();
    };
    const restockAndReveal = (isNewSearch = false) => {
      restock(isNewSearch);
      shelf.reveal();
    };

    // A search highlights a sprite without changing `state.selected`: the sprite whose whole name is typed, or the
    // first match if the selected sprite is filtered out. Enter then selects the highlighted sprite.
    const search = searchControl("Search names and files", state, () => restockAndReveal(true), () => {
      if (found.length > 0) shelf.select(shelf.selected);
      shelf.root.focus();
    });
    /** @param {string} label @param {"map" | "variant"} field @param {object} choices */
    const menu = (label, field, choices) => Object.keys(choices).length > 0 &&
      choiceField(label, ["", ...Object.keys(choices)], state[field], (value) => {
        state[field] = value;
        drawn = asDrawn(atlas, state);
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
      element("div", {className: "toolbar"}, search, only, menu("Map", "map", atlas.manifest.pages[0]?.maps ?? {}),
        menu("Variant", "variant", atlas.manifest.variants ?? {}), zoomControl(state, restockAndReveal), wholeToggle,
        ...guideControls(atlas, state, restock), toggleControl("Animate", "a", state, "playing", restock), tally),
      shelf.root, cover, panel));
    restock();
    if (!state.selected) choose(found[0]);
    const {anchor, scrolls} = state;
    const noteScrolls = restoreScrolls(state, shelf.root, cover, panel);
    // Tiles may have come or gone above those that were in sight.
    const anchored = anchor ? follow(atlas, found, anchor.key, anchor.sprite) : -1;
    if (!scrolls) shelf.reveal();
    else if (anchor && anchored >= 0) shelf.scrollTo(anchored, anchor.offset);
    else shelf.fill();
    return () => {
      const {index, offset} = shelf.anchor();
      state.anchor = found[index] && {key: found[index].key, sprite: found[index].frames[0].sprite, offset};
      noteScrolls();
      shelf.resizes.disconnect();
      cancelAnimationFrame(request);
    };
  };

  registerView({id: "sprites", title: "Sprites", rank: -2, render,
    appliesTo: ({manifest}) => !(manifest.tilesets ?? manifest.fonts) || Object.keys(manifest.sprites).length > 0});
}
