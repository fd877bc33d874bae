// The toolbar's controls. Each keeps its value in a view's state, and calls `changed` after altering it.
"use strict";

const SELECTING_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];
const ZOOMS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

/**
 * The largest zoom at which `size` pixels fit into `room`.
 * @param {number} size
 * @param {number} room
 */
function zoomToFit(size, room) {
  return ZOOMS.filter((zoom) => zoom * size <= room).at(-1) ?? ZOOMS[0];
}

/**
 * @param {{zoom: number}} state
 * @param {() => void} changed
 */
function zoomControl(state, changed) {
  const shown = element("output");
  const show = () => void (shown.value = state.zoom < 1 ? `1/${1 / state.zoom}` : `${state.zoom}×`);
  /** @param {number} by */
  const step = (by) => () => {
    state.zoom = ZOOMS[ZOOMS.indexOf(state.zoom) + by] ?? state.zoom;
    show();
    changed();
  };
  show();
  return element("span", {className: "zoom"},
    element("button", {"aria-label": "Zoom out", "data-keys": "-", onclick: step(-1)}, "−"), shown,
    element("button", {"aria-label": "Zoom in", "data-keys": "+ =", onclick: step(1)}, "+"));
}

/**
 * @template {string} Field
 * @param {string} label
 * @param {string} key What toggles it from the keyboard.
 * @param {Record<Field, boolean>} state
 * @param {Field} field
 * @param {() => void} changed
 */
function toggleControl(label, key, state, field, changed) {
  const box = element("input", {type: "checkbox", checked: state[field], "data-keys": key});
  box.onchange = () => {
    state[field] = box.checked;
    changed();
  };
  return element("label", {}, box, label, element("kbd", {className: "muted"}, key));
}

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

/** The words of a search, in lower case. @param {string} query */
const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

/** @param {string} text @param {string[]} words */
const hasWords = (text, words) => words.every((word) => text.toLowerCase().includes(word));

/**
 * The search box. Enter leaves it, and Escape empties it first.
 * @param {string} placeholder
 * @param {{query: string}} state
 * @param {() => void} changed
 * @param {() => void} leave Moves the focus on to what was found.
 */
function searchControl(placeholder, state, changed, leave) {
  const search = element("input", {type: "search", value: state.query, placeholder, "aria-label": "Search",
    "data-keys": "/", "data-hears": "Escape"});
  /** @param {string} query */
  const seek = (query) => {
    if (query === state.query) return;
    state.query = query;
    changed();
  };
  search.oninput = () => seek(search.value);
  search.onkeydown = (event) => {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") seek(search.value = "");
    leave();
  };
  return search;
}
