// The Pages view: how the sprites were packed, what takes the room, and what a lossy format does to them.
"use strict";

/**
 * @typedef {{page: number, zoom: number, outlines: boolean, meshes: boolean, selected: string, beside: string,
 *            query: string, scrolls?: ScrollToOptions[]}} PagesState
 */
{
  const MOST_LISTED = 12;
  const EXACT = "all colours";

  /** @param {number} bytes */
  const inBytes = (bytes) => {
    if (bytes < 1000) return counted(bytes, "byte");
    return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
  };

  /**
   * The images that share a page's layout: its other formats, its maps, and the page before quantisation.
   * @param {Atlas} atlas @param {number} index
   */
  const twinsOf = ({manifest, reduced}, index) => {
    const {maps = {}, alternatives = {}, alternative_maps: others = {}} = manifest.pages[index];
    const twins = new Map(reduced.filter(({page}) => page === index).map(({exact}) => [EXACT, exact]));
    for (const [format, file] of Object.entries(alternatives)) twins.set(format, file);
    for (const [map, file] of Object.entries(maps)) twins.set(`${map} map`, file);
    for (const [format, files] of Object.entries(others)) {
      for (const [map, file] of Object.entries(files)) twins.set(`${map} map, ${format}`, file);
    }
    return twins;
  };

  /** @param {Atlas} atlas @param {PackedBox[]} boxes @param {(index: number) => void} turnTo */
  const pageButtons = ({manifest: {pages, files, nested}}, boxes, turnTo) => pages.map(({file, w, h}, index) => {
    const area = boxes.reduce((sum, box) => sum + (box.page === index ? box.w * box.h : 0), 0) / (w * h);
    return element("button", {className: "page", onclick: () => turnTo(index)},
      element("b", {}, file), element("span", {}, `${(area * 100).toFixed(1)}% ${nested ? "as boxes" : "full"}`),
      element("progress", {value: area, "aria-hidden": true}),
      element("span", {className: "muted"}, `${w} × ${h}`),
      element("span", {className: "muted"}, inBytes(files[file].bytes)));
  });

  /** @param {HTMLElement} container @param {Atlas} atlas @param {PagesState} state */
  const render = (container, atlas, state) => {
    const {pages, files, nested = false} = atlas.manifest;
    const boxes = packedBoxes(atlas.manifest);
    const twins = [...new Set(pages.flatMap((_, index) => [...twinsOf(atlas, index).keys()]))];
    const beside = atlas.reduced.length > 0 ? EXACT : Object.keys(pages[0].alternatives ?? {}).at(0) ?? "";
    Object.assign(state, {page: 0, zoom: 0, outlines: !nested, meshes: nested, selected: "", beside, query: "",
      .../** @type {object} */ (state)});
    state.page = Math.min(state.page, pages.length - 1);

    const [main, twin] = [new PagePane(), new PagePane()];
    twin.root.classList.add("twin");
    main.follow(twin);
    twin.follow(main);
    main.table.dataset.hears = ", .";
    const [heading, listed] = [element("h4"), element("div", {className: "listed largest"})];
    const pointed = element("span", {className: "muted tally"});
    let found = boxes;

    const draw = () => {
      const page = pages[state.page];
      const other = twinsOf(atlas, state.page).get(state.beside);
      const reduced = state.beside === EXACT ? page.alternatives?.[atlas.reduced[0]?.format] : undefined;
      /** @param {(box: PackedBox) => unknown} test */
      const here = (test, all = boxes) => all.filter((box) => box.page === state.page && test(box));
      twin.root.hidden = main.caption.hidden = !other;
      const {clientWidth, clientHeight} = main.table;
      state.zoom ||= Math.min(zoomToFit(page.w, clientWidth - 40), zoomToFit(page.h, clientHeight - 60));
      for (const [pane, file] of /** @type {const} */ ([[main, reduced ?? page.file], [twin, other]])) {
        const facts = own(files, file ?? "");
        pane.caption.textContent = facts ? `${file} · ${inBytes(facts.bytes)}` : "With all its colours";
        pane.draw(page, state.zoom, !file ? [] : [Object.assign(atlas.bitmaps[file], {alt: file}),
          boxOutlines("box", page, here(() => state.outlines)),
          boxOutlines("mesh", page, here(() => state.meshes)),
          boxOutlines("found", page, here(() => found !== boxes, found)),
          boxOutlines("changed", page, here(({names}) => names.some((name) => own(atlas.changes, name)))),
          boxOutlines("selected", page, here(({names}) => names.includes(state.selected)))]);
      }
      buttons.forEach((button, index) => button.setAttribute("aria-current", String(index === state.page)));
    };
    /** @param {Partial<PagesState>} changes @param {number[]} centre The pixel to have in the middle. */
    const update = (changes = {}, centre = main.centre) => {
      Object.assign(state, changes);
      draw();
      main.centre = centre;
      twin.copyPlace(main);
    };
    /** @param {PackedBox | undefined} box */
    const reveal = (box) =>
      box && update({page: box.page, selected: box.names[0]}, [box.x + box.w / 2, box.y + box.h / 2]);
    /** @param {PackedBox | undefined} box @param {string} name @param {string} fact */
    const row = (box, name, fact) => element("button", {onclick: () => reveal(box)},
      element("span", {}, name), element("span", {className: "muted"}, fact));
    const list = () => {
      const words = wordsOf(state.query);
      found = words.length === 0 ? boxes : boxes.filter(({names}) => names.some((name) => hasWords(name, words)));
      heading.textContent = found === boxes ? "Largest" : `${found.length.toLocaleString("en")} found`;
      listed.replaceChildren(...found.slice(0, MOST_LISTED).map((box) =>
        row(box, boxName(box), `${box.w} × ${box.h}`)));
    };
    const buttons = pageButtons(atlas, boxes, (page) => update({page}));

    for (const pane of [main, twin]) {
      /** @param {MouseEvent} event */
      const boxAt = ({clientX, clientY}) => {
        const point = pane.pixelAt(clientX, clientY);
        return boxes.find((box) => box.page === state.page && boxHolds(box, point, nested));
      };
      pane.sheet.onclick = (event) => update({selected: boxAt(event)?.names[0] ?? ""});
      pane.sheet.onmousemove = (event) => {
        const box = boxAt(event);
        pointed.textContent = box ? `${boxName(box)} · ${box.w} × ${box.h} at ${box.x}, ${box.y}` : "";
      };
      pane.table.onkeydown = (event) => {
        const turn = own({",": -1, ".": 1}, event.key);
        if (!turn) return;
        event.preventDefault();
        update({page: (state.page + turn + pages.length) % pages.length});
      };
    }

    const search = searchControl("Search names", state, () => {
      list();
      update();
    }, () => {
      const name = wordsOf(state.query).join(" ");
      if (name) reveal(found.find(({names}) => names.some((one) => one.toLowerCase() === name)) ?? found[0]);
      main.table.focus();
    });
    // Escape ends the search, wherever the focus is, and clears the selection too.
    search.addEventListener("keydown", ({key}) => key === "Escape" && update({selected: ""}));
    const toolbar = element("div", {className: "toolbar"}, search,
      toggleControl("Outlines", "t", state, "outlines", update),
      boxes.some(({triangles}) => triangles.length > 0) && toggleControl("Meshes", "m", state, "meshes", update),
      twins.length > 0 && choiceField("Beside it", ["", ...twins], state.beside, (label) => update({beside: label})),
      pointed);
    const losses = atlas.reduced.flatMap((page) => page.losses).sort((a, b) => a.decibels - b.decibels)
      .slice(0, MOST_LISTED).map(({name, decibels}) =>
        row(boxes.find(({names}) => names.includes(name)), name, `${decibels.toFixed(1)} dB`));
    const bytes = pages.reduce((sum, {file}) => sum + files[file].bytes, 0);
    const panel = element("aside", {className: "panel"},
      element("h4", {}, `${counted(pages.length, "page")} · ${inBytes(bytes)}`),
      element("div", {className: "pages"}, ...buttons),
      losses.length > 0 && element("h4", {}, "Lose most to the palette"),
      losses.length > 0 && element("div", {className: "listed losses"}, ...losses), heading, listed);
    container.append(element("div", {className: "split"}, toolbar,
      element("div", {className: "panes"}, main.root, twin.root), panel));
    // The first zoom depends on the room, which is known only now.
    list();
    draw();
    search.after(zoomControl(state, update));
    return restoreScrolls(state, main.table, twin.table, panel);
  };

  registerView({id: "pages", title: "Pages", rank: 1, appliesTo: ({manifest}) => manifest.pages.length > 0, render});
}
