// The Pages view: how the sprites were packed, and what takes the room.
"use strict";

/**
 * @typedef {{names: string[], x: number, y: number, w: number, h: number}} PackedBox
 * @typedef {{page: number, zoom: number, outlines: boolean, selected: string, beside: string,
 *            scrolls?: ScrollToOptions[]}} PagesState
 */
{
  const LARGEST_LISTED = 12;

  /**
   * Each page's boxes, largest first. Sprites with equal pixels share one.
   * @param {Manifest} manifest
   */
  const boxesByPage = ({pages, sprites}) => {
    const boxes = pages.map(() => /** @type {Map<string, PackedBox>} */ (new Map()));
    for (const [name, {page, x = 0, y = 0, w, h, rotated}] of Object.entries(sprites)) {
      if (page === undefined) continue;
      const box = boxes[page].get(`${x} ${y}`) ?? {names: [], x, y, w: rotated ? h : w, h: rotated ? w : h};
      box.names.push(name);
      boxes[page].set(`${x} ${y}`, box);
    }
    return boxes.map((page) => [...page.values()].sort((a, b) => b.w * b.h - a.w * a.h));
  };

  /** @param {number} bytes */
  const inBytes = (bytes) => {
    if (bytes < 1000) return counted(bytes, "byte");
    return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
  };

  /** @param {PackedBox} box */
  const boxName = ({names}) => names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0];

  /**
   * One path for all the boxes, which stays sharp and cheap at any zoom.
   * @param {string} className
   * @param {{w: number, h: number}} page
   * @param {PackedBox[]} boxes
   */
  const outlines = (className, page, boxes) => {
    const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
    svg.setAttribute("viewBox", `0 0 ${page.w} ${page.h}`);
    path.setAttribute("class", className);
    path.setAttribute("d", boxes.map(({x, y, w, h}) => `M${x} ${y}h${w}v${h}h${-w}z`).join(""));
    svg.append(path);
    return svg;
  };

  /**
   * The files that have the layout of a page: its other formats, its maps, and its maps in those formats.
   * @param {Page} page
   */
  const twinsOf = ({maps = {}, alternatives = {}, alternative_maps: others = {}}) => {
    const twins = new Map(Object.entries(alternatives));
    for (const [map, file] of Object.entries(maps)) twins.set(`${map} map`, file);
    for (const [format, files] of Object.entries(others)) {
      for (const [map, file] of Object.entries(files)) twins.set(`${map} map, ${format}`, file);
    }
    return twins;
  };

  /** @param {HTMLElement} container @param {Atlas} atlas @param {PagesState} state */
  const render = (container, atlas, state) => {
    const {pages, files} = atlas.manifest;
    const boxes = boxesByPage(atlas.manifest);
    const twins = [...twinsOf(pages[0]).keys()];
    const beside = Object.keys(pages[0].alternatives ?? {}).at(0) ?? "";
    Object.assign(state, {page: 0, zoom: 0, outlines: true, selected: "", beside, .../** @type {object} */ (state)});
    state.page = Math.min(state.page, pages.length - 1);

    const sheet = element("div", {className: "sheet backdrop"});
    const twin = element("div", {className: "sheet twin backdrop"});
    const table = element("div", {className: "table", tabIndex: 0, "aria-label": "Layout"}, sheet, twin);
    const largest = element("div", {className: "largest"});
    const pointed = element("span", {className: "muted tally"});

    const drawLayout = () => {
      const page = pages[state.page];
      const here = boxes[state.page];
      const other = twinsOf(page).get(state.beside);
      const room = table.clientWidth / (other ? 2 : 1) - 40;
      state.zoom ||= Math.min(zoomToFit(page.w, room), zoomToFit(page.h, table.clientHeight - 50));
      for (const {style} of [sheet, twin]) {
        style.width = `${page.w * state.zoom}px`;
        style.height = `${page.h * state.zoom}px`;
        style.imageRendering = state.zoom < 1 ? "auto" : "pixelated";
      }
      twin.hidden = !other;
      twin.replaceChildren(...other ? [Object.assign(atlas.bitmaps[other], {alt: other}),
        element("small", {className: "muted"}, `${other} · ${inBytes(files[other].bytes)}`)] : []);
      sheet.replaceChildren(Object.assign(atlas.bitmaps[page.file], {alt: page.file}),
        outlines("box", page, state.outlines ? here : []),
        outlines("changed", page, here.filter(({names}) => names.some((name) => own(atlas.changes, name)))),
        outlines("selected", page, here.filter(({names}) => names.includes(state.selected))));
    };
    /** @param {PackedBox} box */
    const reveal = (box) => {
      state.selected = box.names[0];
      drawLayout();
      table.scrollTo((box.x + box.w / 2) * state.zoom - table.clientWidth / 2,
        (box.y + box.h / 2) * state.zoom - table.clientHeight / 2);
    };
    /** @param {number} index */
    const turnTo = (index) => {
      state.page = index;
      buttons.forEach((button, each) => button.setAttribute("aria-current", String(each === index)));
      largest.replaceChildren(...boxes[index].slice(0, LARGEST_LISTED).map((box) =>
        element("button", {onclick: () => reveal(box)},
          element("span", {}, boxName(box)), element("span", {className: "muted"}, `${box.w} × ${box.h}`))));
      drawLayout();
    };
    const buttons = pages.map(({file, w, h}, index) => {
      const full = boxes[index].reduce((sum, box) => sum + box.w * box.h, 0) / (w * h);
      return element("button", {className: "page", onclick: () => turnTo(index)},
        element("b", {}, file), element("span", {}, `${(full * 100).toFixed(1)}% full`),
        element("progress", {value: full, "aria-hidden": true}),
        element("span", {className: "muted"}, `${w} × ${h}`),
        element("span", {className: "muted"}, inBytes(files[file].bytes)));
    });
    sheet.onmousemove = (event) => {
      const {left, top} = sheet.getBoundingClientRect();
      const [across, down] = [(event.clientX - left) / state.zoom, (event.clientY - top) / state.zoom];
      const box = boxes[state.page].find(({x, y, w, h}) => across >= x && across < x + w && down >= y && down < y + h);
      pointed.textContent = box ? `${boxName(box)} · ${box.w} × ${box.h} at ${box.x}, ${box.y}` : "";
    };

    const bytes = pages.reduce((sum, {file}) => sum + files[file].bytes, 0);
    const besideMenu = twins.length > 0 && choiceField("Beside it", ["", ...twins], state.beside, (label) => {
      state.beside = label;
      drawLayout();
    });
    const toolbar = element("div", {className: "toolbar"},
      toggleControl("Outlines", "t", state, "outlines", drawLayout), besideMenu, pointed);
    const panel = element("aside", {className: "panel"},
      element("h4", {}, `${counted(pages.length, "page")} · ${inBytes(bytes)}`),
      element("div", {className: "pages"}, ...buttons), element("h4", {}, "Largest on this page"), largest);
    container.append(element("div", {className: "split"}, toolbar, table, panel));
    // The first zoom depends on the room, which is known only now.
    turnTo(state.page);
    toolbar.prepend(zoomControl(state, drawLayout));
    return restoreScrolls(state, table, panel);
  };

  registerView({id: "pages", title: "Pages", rank: 1, appliesTo: ({manifest}) => manifest.pages.length > 0, render});
}
