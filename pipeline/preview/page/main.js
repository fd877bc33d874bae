// The shell: it loads the data, lists atlases, views and problems, and under `watch` follows every bake.
"use strict";

/**
 * @typedef {{file?: string, line?: number, column?: number, severity: string, message: string, note?: string}} Problem
 * @typedef {{name: string, file: string | null, version: string, failed: boolean, diagnostics: Problem[]}} Listing
 * @typedef {{live: boolean, atlases: Listing[], diagnostics: Problem[]}} Status
 */
{
  const POLL_MS = 250;

  /** @param {string} id */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const background = /** @type {HTMLSelectElement} */ (part("background"));

  /** @type {Status} */
  let status = {live: true, atlases: [], diagnostics: []};
  /** @type {Status | undefined} */
  let received;
  /** @type {Map<string, Atlas>} What the data files handed over, not yet decoded. */
  const arrived = new Map();
  /** @type {Map<string, object>} By view and atlas. */
  const states = new Map();
  /** @type {{atlas: Atlas, view: View, stop: (() => void) | void} | undefined} */
  let shown;
  // Counts calls of show(), so that one that was overtaken while it loaded gives way.
  let turn = 0;
  let loads = 0;
  let mustRetry = false;

  /** A script is the only thing that a page opened from a file may load. @param {string} file */
  const load = (file) => new Promise((resolve) => {
    const done = () => resolve(script.remove());
    const script = element("script", {src: `${file}?${Date.now()}-${loads++}`, onload: done, onerror: done});
    document.head.append(script);
  });

  /** @param {Listing} listing */
  const loadAtlas = async ({name, file, version}) => {
    if (shown?.atlas.name === name && shown.atlas.version === version) return shown.atlas;
    if (file === null) return undefined;
    await load(file);
    const atlas = arrived.get(name);
    arrived.delete(name);
    if (!atlas) return undefined;
    atlas.bitmaps = Object.create(null);
    const decoded = await Promise.all(Object.entries(atlas.images).map(([image, src]) => new Promise((resolve) => {
      atlas.bitmaps[image] = element("img", {src, onload: () => resolve(true), onerror: () => resolve(false)});
    })));
    return decoded.every(Boolean) ? atlas : undefined;
  };

  // The address holds the place, so that reloading and the Back button keep it.
  const place = () => new URLSearchParams(location.hash.slice(1));
  const chosen = () => status.atlases.find(({name}) => name === place().get("atlas")) ?? status.atlases.at(0);

  /** @param {string} key @param {string} value */
  const go = (key, value) => {
    const next = place();
    next.set(key, value);
    location.hash = next.toString();
  };

  /**
   * Rebuilds a part, and gives the focus back to the control that stands where the focused one stood.
   * @param {HTMLElement} parent
   * @param {() => void} rebuild
   */
  const keepingFocus = (parent, rebuild) => {
    const controls = () => [...parent.querySelectorAll("button, input, select, textarea, [tabindex]")];
    const before = document.activeElement;
    const index = before ? controls().indexOf(before) : -1;
    rebuild();
    const after = index < 0 ? undefined : controls()[index];
    if (after instanceof HTMLElement) after.focus({preventScroll: true});
    if (before instanceof HTMLInputElement && after instanceof HTMLInputElement && after.selectionStart !== null) {
      after.setSelectionRange(before.selectionStart, before.selectionEnd);
    }
  };

  /** @param {Problem} problem */
  const problemRow = ({file, line, column, severity, message, note}) => element("p", {className: severity},
    file && element("code", {}, `${[file, line, line && column].filter(Boolean).join(":")}: `),
    element("b", {}, `${severity}: `), message, note && element("span", {className: "note"}, note));

  const showStatus = () => {
    const current = chosen();
    keepingFocus(part("atlases"), () => part("atlases").replaceChildren(...status.atlases.map((listing) => {
      const {name, failed, diagnostics} = listing;
      return element("button", {"aria-current": listing === current, title: name, onclick: () => go("atlas", name)},
        element("span", {}, name),
        (failed || diagnostics.length > 0) && element("b", {className: `badge ${failed ? "error" : "warning"}`},
          failed ? "failed" : String(diagnostics.length)));
    })));
    // A save that breaks another atlas must not go unseen, but its warnings can wait.
    const problems = [...status.diagnostics, ...status.atlases.flatMap((listing) =>
      listing.diagnostics.filter(({severity}) => listing === current || severity === "error"))];
    problems.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
    part("problems").replaceChildren(...problems.map(problemRow));
    if (current?.failed && current.file) part("problems").append(element("p", {}, "This is the last good bake."));
    part("problems").hidden = !part("problems").hasChildNodes();
    part("live").hidden = !status.live;
    part("name").textContent = current?.name ?? "";
    document.title = current ? `${current.name} · spritebake` : "spritebake";
  };

  /** @param {string} text */
  const showNothing = (text) => {
    shown?.stop?.();
    shown = undefined;
    for (const id of ["tabs", "summary"]) part(id).replaceChildren();
    part("view").replaceChildren(element("p", {className: "empty"}, text));
  };

  /** @param {Atlas} atlas */
  const showView = (atlas) => {
    const offered = views.filter((view) => view.appliesTo(atlas));
    const view = offered.find(({id}) => id === place().get("view")) ?? offered[0];
    if (shown?.atlas === atlas && shown.view === view) return;
    const {sprites, pages} = atlas.manifest;
    part("summary").textContent =
      [atlas.kind, counted(Object.keys(sprites).length, "sprite"), counted(pages.length, "page")].join(" · ");
    keepingFocus(part("tabs"), () => part("tabs").replaceChildren(...offered.map(({id, title}) =>
      element("button", {"aria-current": id === view.id, onclick: () => go("view", id)}, title))));

    const key = `${view.id}/${atlas.name}`;
    if (!states.has(key)) states.set(key, {});
    const container = part("view");
    const {scrollLeft, scrollTop} = container;
    const stays = shown?.view === view && shown.atlas.name === atlas.name;
    keepingFocus(container, () => {
      shown?.stop?.();
      shown = undefined;
      container.replaceChildren();
      container.dataset.view = view.id;
      container.dataset.atlas = atlas.name;
      shown = {atlas, view, stop: view.render(container, atlas, states.get(key))};
    });
    container.scrollTo(stays ? scrollLeft : 0, stays ? scrollTop : 0);
  };

  const show = async () => {
    const mine = ++turn;
    const listing = chosen();
    showStatus();
    const atlas = listing && await loadAtlas(listing);
    if (mine !== turn) return;
    mustRetry = !atlas && Boolean(listing?.file);
    if (atlas) showView(atlas);
    else if (!listing) showNothing("There is no atlas yet. Add a rule to the project.");
    else if (!listing.file) showNothing("This atlas has not been baked yet.");
    // Under `watch` a newer bake may have just replaced the file, so what is on show stays until the next try.
    else if (!status.live || shown?.atlas.name !== listing.name) {
      showNothing(`${listing.file} is missing or damaged. Run spritebake preview again.`);
    }
  };

  let statusText = "";
  const poll = async () => {
    try {
      await load("data/status.js");
      if (!received) return showNothing("There is no data/status.js beside this page. Copy the whole folder.");
      const text = JSON.stringify(received);
      if (text === statusText && !mustRetry) return;
      [status, statusText] = [received, text];
      await show();
    } finally {
      if (status.live) setTimeout(poll, POLL_MS);
    }
  };

  /** @param {KeyboardEvent} event */
  const shortcut = (event) => {
    const typing = event.target instanceof Element &&
      event.target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");
    const commanding = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (typing || commanding) return;
    const {key} = event;
    const current = chosen();
    if (current && (key === "[" || key === "]")) {
      const next = status.atlases.indexOf(current) + (key === "[" ? -1 : 1);
      go("atlas", status.atlases[(next + status.atlases.length) % status.atlases.length].name);
    } else if (key === "b") {
      background.selectedIndex = (background.selectedIndex + 1) % background.length;
      background.dispatchEvent(new Event("change"));
    } else {
      // A view claims keys for a control by listing them in its data-keys.
      const control = /^[1-9]$/.test(key) ? part("tabs").children[Number(key) - 1]
        : part("view").querySelector(`[data-keys~="${CSS.escape(key)}"]`);
      if (!(control instanceof HTMLElement)) return;
      if (control.matches("[type=search]")) control.focus();
      else control.click();
    }
    event.preventDefault();
  };

  Reflect.set(window, "spritebake", {
    status: (/** @type {Status} */ latest) => void (received = latest),
    atlas: (/** @type {Atlas} */ atlas) => void arrived.set(atlas.name, atlas),
  });
  const showBackground = () => void (document.body.dataset.background = background.value);
  background.addEventListener("change", showBackground);
  addEventListener("pageshow", showBackground);
  addEventListener("hashchange", show);
  addEventListener("keydown", shortcut);
  poll();
}
