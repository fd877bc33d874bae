// The toolbar's controls. Each keeps its value in a view's state, and calls `changed` after altering it.
"use strict";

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
