// The shell: it loads the data, lists atlases, views and problems, and under `watch` follows every bake.
"use strict";

/**
 * @typedef {{file?: string, line?: number, column?: number, severity: string, message: string, note?: string}} Problem
 * @typedef {{name: string, file: string | null, version: string, failed: boolean, diagnostics: Problem[]}} Listing
 * @typedef {{atlases: Listing[], diagnostics: Problem[]}} Status
 * @typedef {{lists?: Partial<Manifest>, origins?: Origins, reduced?: ReducedPage, images?: Record<string, string>,
 *            bitmaps?: Atlas["bitmaps"]}} Part A piece of an atlas's data, which has a script of its own.
 */
{
  const POLL_MS = 250;
  // A running `watch` rewrites its pulse every second.
  const SILENCE_MS = 3000;
  const MOST_NAMED = 12;
  const MOST_NAMED_ON_REQUEST = 2000;
  const STORAGE_KEY = `spritebake ${location.pathname}`;

  /** @param {string} id */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const background = /** @type {HTMLSelectElement} */ (part("background"));

  /** @type {Status} */
  let status = {atlases: [], diagnostics: []};
  /** @type {Status | undefined} */
  let received;
  /** @type {WeakMap<Element, any>} The data that each script element handed over. */
  const arrived = new WeakMap();
  /** @type {Map<string, Promise<Part | undefined>>} The parts, by file name. New contents always get a new name. */
  const loadedParts = new Map();
  /** @type {Map<string, object>} The state of each view, keyed by view and atlas. */
  const states = new Map();
  /**
   * `value` is the last pulse, which is 0 if no `watch` runs. `seen` is when that value first appeared. `beats` is
   * whether it followed another value.
   */
  let pulse = {value: NaN, seen: 0, beats: false};
  /** @type {{atlas: Atlas, view: View, stop: (() => void) | void} | undefined} */
  let shown;
  // Counts calls of show(), so that a call can give up if a newer one started while it was loading.
  let turn = 0;
  let loads = 0;
  let mustRetry = false;

  /**
   * Runs a data script, and resolves to the data that it handed over, if any. A page opened from a file may load data
   * only as scripts.
   * @param {string} file
   */
  const load = (file) => new Promise((resolve) => {
    const done = () => {
      script.remove();
      resolve(arrived.get(script));
    };
    const script = element("script", {src: `${file}?${Date.now()}-${loads++}`, onload: done, onerror: done});
    document.head.append(script);
  });

  /** @param {unknown} data */
  const handOver = (data) => void arrived.set(/** @type {Element} */ (document.currentScript), data);

  /** Loads a part and its images. Resolves to undefined if it is missing or damaged. @param {string} file */
  const loadPart = async (file) => {
    /** @type {Part | undefined} */
    const loaded = await load(file);
    /** @type {Atlas["bitmaps"]} */
    const bitmaps = Object.create(null);
    const images = Object.entries(loaded?.images ?? {});
    const decoded = await Promise.all(images.map(([name, src]) => new Promise((resolve) => {
      bitmaps[name] = element("img", {src, onload: () => resolve(true), onerror: () => resolve(false)});
    })));
    if (loaded && decoded.every(Boolean)) return {...loaded, images: undefined, bitmaps};
    loadedParts.delete(file);
    return undefined;
  };

  /** @param {Listing} listing */
  const loadAtlas = async ({name, file, version}) => {
    if (shown?.atlas.name === name && shown.atlas.version === version) return shown.atlas;
    if (file === null) return undefined;
    /** @type {Atlas | undefined} */
    const atlas = await load(file);
    if (!atlas?.parts) return undefined;
    for (const old of loadedParts.keys()) if (!atlas.parts.includes(old)) loadedParts.delete(old);
    for (const wanted of atlas.parts) if (!loadedParts.has(wanted)) loadedParts.set(wanted, loadPart(wanted));
    Object.assign(atlas, {bitmaps: Object.create(null), reduced: []});
    for (const loaded of await Promise.all(atlas.parts.map((wanted) => loadedParts.get(wanted)))) {
      if (!loaded) return undefined;
      Object.assign(atlas.manifest, loaded.lists);
      Object.assign(atlas.bitmaps, loaded.bitmaps);
      Object.assign(atlas, loaded.origins);
      if (loaded.reduced) atlas.reduced.push(loaded.reduced);
    }
    return atlas;
  };

  // The URL's fragment holds the chosen atlas and view, so that reloading and the Back button keep them.
  const place = () => new URLSearchParams(location.hash.slice(1));
  const chosen = () => status.atlases.find(({name}) => name === place().get("atlas")) ?? status.atlases.at(0);

  /** @param {string} key @param {string} value */
  const go = (key, value) => {
    const next = place();
    next.set(key, value);
    location.hash = next.toString();
  };

  /**
   * Rebuilds an element's contents, and moves the focus to the new control that has the focused control's index.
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
    // Show the errors of every atlas, so that a save that breaks one is seen. Show only the current atlas's warnings.
    const problems = [...status.diagnostics, ...status.atlases.flatMap((listing) =>
      listing.diagnostics.filter(({severity}) => listing === current || severity === "error"))];
    problems.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
    part("problems").replaceChildren(...problems.map(problemRow));
    if (current?.failed && current.file) part("problems").append(element("p", {}, "This is the last good bake."));
    part("problems").hidden = !part("problems").hasChildNodes();
    part("name").textContent = current?.name ?? "";
    document.title = current ? `${current.name} · spritebake` : "spritebake";
  };

  const isSilent = () => !pulse.value || Date.now() - pulse.seen > SILENCE_MS;

  // A copy of the preview folder has a pulse file too, so only a pulse that changes proves that `watch` is running.
  const showPulse = () => {
    const text = isSilent() ? "A snapshot: no watch is running" : pulse.beats ? "Follows every save" : "";
    if (part("live").textContent !== text) part("live").textContent = text;
    part("live").className = isSilent() ? "muted" : "";
  };

  const stopView = () => {
    shown?.stop?.();
    shown = undefined;
  };

  /** @param {string} view @param {Atlas} atlas */
  const stateOf = (view, atlas) => {
    const key = `${view}/${atlas.name}`;
    if (!states.has(key)) states.set(key, {});
    return /** @type {object} */ (states.get(key));
  };

  /** @param {Atlas} atlas @param {string} view @param {object} choices What to set in the view's state. */
  const reveal = (atlas, view, choices) => {
    stopView();
    Object.assign(stateOf(view, atlas), {query: "", scrolls: undefined}, choices);
    go("view", view);
    showView(atlas);
  };

  /** Lists what the last bake changed, since those sprites may be out of sight or gone. @param {Atlas} atlas */
  const showChanges = (atlas, most = MOST_NAMED) => {
    const listed = (/** @type {string[]} */ names, /** @type {string} */ change) => names.map((name) => [name, change]);
    const entries = [...Object.entries(atlas.changes), ...listed(atlas.retimed, "retimed"),
      ...listed(atlas.removed, "removed"),
      ...Object.entries(atlas.changed_tilesets).map((entry) => [...entry, "tilesets"])];
    /** @param {string[]} entry */
    const link = ([name, change, view = "sprites"]) => {
      const choices = {selected: exhibitKey(name, change === "retimed"), only: "Everything", "choice Tileset": name};
      return change === "removed" ? element("s", {}, name)
        : element("button", {onclick: () => reveal(atlas, view, choices)}, name);
    };
    part("changes").replaceChildren(...["added", "repainted", "adjusted", "retimed", "removed"].flatMap((change) => {
      const group = entries.filter((entry) => entry[1] === change);
      const more = `and ${(group.length - most).toLocaleString("en")} more`;
      return group.length === 0 ? [] : element("p", {className: change}, element("b", {className: "badge"}, change),
        ...group.slice(0, most).map(link), group.length > most && (most > MOST_NAMED ? more
          : element("button", {onclick: () => showChanges(atlas, MOST_NAMED_ON_REQUEST)}, more)));
    }));
  };

  /** @param {Atlas} atlas */
  const summaryOf = ({kind, manifest: {sprites, pages, files, scale = 1, scale_manifests: further}}) => {
    const scales = 1 + (further ?? Object.keys(files).filter((file) => file.endsWith("/manifest.json"))).length;
    const shownScale = scales > 1 ? `scale ${scale}, the first of ${scales}` : scale !== 1 && `scale ${scale}`;
    return [kind, counted(Object.keys(sprites).length, "sprite"), counted(pages.length, "page"), shownScale]
      .filter(Boolean).join(" · ");
  };

  /** @param {string} text */
  const showNothing = (text) => {
    stopView();
    for (const id of ["tabs", "summary", "changes"]) part(id).replaceChildren();
    part("view").replaceChildren(element("p", {className: "empty"}, text));
  };

  /** @param {Atlas} atlas */
  const showView = (atlas) => {
    const offered = views.filter((view) => view.appliesTo(atlas));
    const view = offered.find(({id}) => id === place().get("view")) ?? offered[0];
    if (shown?.atlas === atlas && shown.view === view) return;
    part("summary").textContent = summaryOf(atlas);
    showChanges(atlas);
    keepingFocus(part("tabs"), () => part("tabs").replaceChildren(...offered.map(({id, title}) =>
      element("button", {"aria-current": id === view.id, onclick: () => go("view", id)}, title))));

    const container = part("view");
    const rebuild = () => {
      stopView();
      container.replaceChildren();
      container.dataset.view = view.id;
      container.dataset.atlas = atlas.name;
      shown = {atlas, view, stop: view.render(container, atlas, stateOf(view.id, atlas))};
    };
    if (shown?.view === view && shown.atlas.name === atlas.name) return keepingFocus(container, rebuild);
    // Another view has other controls, so the focus goes to its pictures.
    const hadFocus = container.contains(document.activeElement);
    rebuild();
    const pictures = hadFocus && container.querySelector(".shelf, .table, .kind-stage");
    if (pictures instanceof HTMLElement) pictures.focus({preventScroll: true});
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
    else if (isSilent() || shown?.atlas.name !== listing.name) {
      showNothing(`${listing.file} or a part of it is missing or damaged. Run spritebake preview again.`);
    }
  };

  let statusText = "";
  const poll = async () => {
    try {
      await Promise.all([load("data/status.js"), load("data/pulse.js")]);
      showPulse();
      if (!received) return showNothing("There is no data/status.js beside this page. Copy the whole folder.");
      const text = JSON.stringify(received);
      if (text === statusText && (!mustRetry || isSilent())) return;
      [status, statusText] = [received, text];
      await show();
    } finally {
      setTimeout(poll, POLL_MS);
    }
  };

  /** @param {KeyboardEvent} event */
  const shortcut = (event) => {
    const typing = event.target instanceof Element &&
      event.target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");
    const commanding = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (typing || commanding || event.defaultPrevented) return;
    const {key} = event;
    const current = chosen();
    if (current && (key === "[" || key === "]")) {
      const next = status.atlases.indexOf(current) + (key === "[" ? -1 : 1);
      go("atlas", status.atlases[(next + status.atlases.length) % status.atlases.length].name);
    } else if (key === "b") {
      background.selectedIndex = (background.selectedIndex + 1) % background.length;
      background.dispatchEvent(new Event("change"));
    } else {
      // A key clicks the control that lists it in data-keys. Otherwise it is forwarded to the element that lists it in
      // data-hears, unless the focused element uses the key for scrolling.
      const [control, hearer] = ["keys", "hears"].map((list) =>
        part("view").querySelector(`[data-${list}~="${CSS.escape(key)}"]`));
      const target = (/^[1-9]$/.test(key) ? part("tabs").children[Number(key) - 1] : control) ?? hearer;
      const scrolls = event.target instanceof Element && event.target.matches("#problems, #changes, .cover, .panel");
      if (!(target instanceof HTMLElement) || (target === hearer && scrolls && key !== "Escape")) return;
      if (target === hearer || target.matches("[type=search]")) target.focus({preventScroll: true});
      else target.click();
      if (target === hearer) target.dispatchEvent(new KeyboardEvent("keydown", {key}));
    }
    event.preventDefault();
  };

  Reflect.set(window, "spritebake", {
    status: (/** @type {Status} */ latest) => void (received = latest),
    pulse: (/** @type {number} */ value) => {
      if (value !== pulse.value) pulse = {value, seen: Date.now(), beats: !Number.isNaN(pulse.value)};
    },
    atlas: handOver,
    part: handOver,
  });
  const showBackground = () => void (document.body.dataset.background = background.value);
  background.addEventListener("change", showBackground);
  addEventListener("pageshow", showBackground);
  addEventListener("hashchange", show);
  addEventListener("keydown", shortcut);
  // A reload keeps what was chosen in each view, and a new visit starts afresh.
  addEventListener("pagehide", () => {
    stopView();
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({states: [...states], background: background.value}));
  });
  addEventListener("pageshow", ({persisted}) => {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (persisted) return void show();
    poll();
    if (visit?.type !== "reload") return;
    const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
    for (const [key, state] of stored.states ?? []) states.set(key, state);
    background.value = stored.background ?? background.value;
    showBackground();
  });
}
