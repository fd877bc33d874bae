// The wardrobe: dresses a body from the loose sheets of a `characters` atlas, as runtime/spritebake_look.hpp does.
"use strict";

/**
 * @typedef {{body: string, skin: string, wear: Record<string, string>}} Look
 * @typedef {{cell: number, columns: number, walk: Record<string, number>, items: string[]}} DollBody
 * @typedef {object} Characters The manifest's section.
 * @property {Record<string, DollBody>} bodies
 * @property {Record<string, {slot: string, z: number}>} items
 * @property {Record<string, Look>} looks
 * @property {Record<string, string>} base_colors
 * @property {string[]} slots
 * @property {string[]} skin_tones
 * @property {string[]} palette
 * @property {string[]} directions
 * @property {number} shade_step
 * @property {{scale: number[], add: number[]}[]} ramp
 */

const BASE_GARMENTS = ["top_tee", "bottom_shorts"];
const WALK_FRAME_MS = 100;

/** @param {Atlas} atlas @returns {Characters} */
const charactersOf = (atlas) => atlas.manifest.characters;

/**
 * The four bands of a colour. It counts in thousandths, because the manifest's fractions would round some halves down.
 * @param {string} color @param {Characters["ramp"]} ramp
 */
function shadeRamp(color, ramp) {
  const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return ramp.map(({scale, add}) => channels.map((channel, at) =>
    Math.floor((channel * Math.round(scale[at] * 1000) + Math.round(add[at] * 1000) + 500) / 1000)).concat(255));
}

/**
 * Draws every frame of a look, in the rows of its body's sheets and then one for west.
 * @param {HTMLCanvasElement} canvas @param {Atlas} atlas @param {Look} look
 */
function composeLook(canvas, atlas, look) {
  const {bodies, items, directions, ramp, shade_step: step} = charactersOf(atlas);
  const {cell, columns} = bodies[look.body];
  const whole = new ImageData(cell * columns, cell * directions.length);
  const scratch = penOf(sizedCanvas(whole.width, whole.height), true);
  /** @param {string} name @param {string} [color] Absent for a sheet whose pixels keep their colour. */
  const draw = (name, color) => {
    scratch.clearRect(0, 0, whole.width, whole.height);
    scratch.drawImage(atlas.bitmaps[`${look.body}/${name}${color ? "_shade" : ""}.png`], 0, 0);
    const {data} = scratch.getImageData(0, 0, whole.width, whole.height);
    const bands = color && shadeRamp(color, ramp);
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] === 0) continue;
      const pixel = bands ? bands[Math.floor(data[at] / step) - 1] : data.subarray(at, at + 4);
      if (pixel) whole.data.set(pixel, at);
    }
  };
  draw("skin", look.skin);
  for (const id of BASE_GARMENTS) draw(id, look.wear[id]);
  draw("body");
  const worn = Object.keys(look.wear).filter((id) => !BASE_GARMENTS.includes(id));
  for (const id of worn.sort((a, b) => items[a].z - items[b].z)) {
    draw(id, look.wear[id]);
    draw(id);
  }

  canvas.width = whole.width;
  canvas.height = whole.height + cell;
  const pen = penOf(canvas);
  pen.putImageData(whole, 0, 0);
  pen.scale(-1, 1);
  for (let x = 0; x < whole.width; x += cell) {
    pen.drawImage(canvas, x, directions.indexOf("east") * cell, cell, cell, -x - cell, whole.height, cell, cell);
  }
}

/**
 * The look without what its body cannot wear, since the body may have been switched or the atlas baked again.
 * @param {Characters} section @param {Partial<Look>} look @returns {Look}
 */
function wearableLook(section, look) {
  const bodies = Object.keys(section.bodies);
  const body = bodies.find((name) => name === look.body) ?? bodies[0];
  const wear = Object.entries({...section.base_colors, ...look.wear});
  const owned = wear.filter(([id]) => section.bodies[body].items.includes(id));
  const bySlot = new Map(owned.map((entry) => [section.items[entry[0]].slot, entry]));
  return {
    body,
    skin: look.skin ?? section.skin_tones[0] ?? "#ffffff",
    wear: Object.fromEntries([...wear.filter(([id]) => BASE_GARMENTS.includes(id)), ...bySlot.values()]),
  };
}

/** @param {Characters} section @returns {Look} */
function randomLook(section) {
  /** @param {string[]} options */
  const pick = (options) => options[Math.floor(Math.random() * options.length)];
  const body = pick(Object.keys(section.bodies));
  const items = section.slots.map((slot) =>
    pick(["", ...section.bodies[body].items.filter((id) => section.items[id].slot === slot)]),
  );
  const wear = [...BASE_GARMENTS, ...items.filter(Boolean)].map((id) => [id, pick(section.palette) ?? "#ffffff"]);
  return wearableLook(section, {body, skin: pick(section.skin_tones), wear: Object.fromEntries(wear)});
}

/**
 * A well for any colour, then the rule's colours as radio buttons, which cost a keyboard one stop.
 * @param {string} label @param {string[]} offered @param {string | undefined} color Absent in an empty slot.
 * @param {(color: string) => void} choose
 */
function colorChooser(label, offered, color, choose) {
  const disabled = color === undefined;
  const well = element("input", {type: "color", value: color?.slice(0, 7) ?? "#808080", ariaLabel: label, disabled});
  const swatches = offered.map((value) => {
    const swatch = element("input", {type: "radio", name: label, value, title: value, disabled});
    swatch.checked = value === color;
    swatch.style.background = value;
    swatch.onchange = () => {
      well.value = value.slice(0, 7);
      choose(value);
    };
    return swatch;
  });
  well.oninput = () => {
    for (const swatch of swatches) swatch.checked = swatch.value === well.value;
    choose(well.value);
  };
  const group = element("span", {className: "doll-swatches", role: "radiogroup", ariaLabel: `${label}s`});
  group.append(...swatches);
  return element("div", {className: "doll-colors"}, well, group);
}

/**
 * The controls that edit `look` in place.
 * @param {Characters} section @param {Look} look
 * @param {() => void} repaint Called after a change of colour.
 * @param {() => void} rebuild Called after a change that also alters the controls.
 */
function lookControls(section, look, repaint, rebuild) {
  /** @param {string} label @param {string | undefined} id */
  const dye = (label, id) =>
    colorChooser(`${label} colour`, section.palette, id && look.wear[id], (color) => {
      if (id) look.wear[id] = color;
      repaint();
    });
  /** @param {string} text */
  const heading = (text) => element("span", {className: "kind-label"}, text);
  const controls = [
    choiceField("body", Object.keys(section.bodies), look.body, (body) => {
      look.body = body;
      rebuild();
    }),
    heading("skin"),
    colorChooser("skin colour", section.skin_tones, look.skin, (color) => {
      look.skin = color;
      repaint();
    }),
  ];
  for (const slot of [...section.slots].reverse()) {
    const items = section.bodies[look.body].items.filter((id) => section.items[id].slot === slot);
    if (items.length === 0) continue;
    const worn = items.find((id) => Object.hasOwn(look.wear, id));
    /** @param {string} id */
    const change = (id) => {
      const color = worn ? look.wear[worn] : (section.palette[section.slots.indexOf(slot)] ?? "#ffffff");
      const kept = Object.entries(look.wear).filter(([other]) => other !== worn);
      look.wear = Object.fromEntries(id ? [...kept, [id, color]] : kept);
      rebuild();
    };
    controls.push(choiceField(slot, ["", ...items], worn ?? "", change), dye(slot, worn));
  }
  return [...controls, ...BASE_GARMENTS.flatMap((id) => [heading(id.split("_")[1]), dye(id, id)])];
}

/**
 * The four walks, cut from a composed sheet.
 * @param {Characters} section @param {DollBody} body @param {HTMLCanvasElement} sheet @param {Projector} projector
 */
function walkingDolls(section, {cell, walk}, sheet, projector) {
  const dolls = [...section.directions, "west"].map((direction, row) => {
    const canvas = sizedCanvas(cell, cell, `Walking ${direction}`, Math.max(1, zoomToFit(cell, 200)));
    const frames = Array(walk[direction] ?? walk.east).fill({sprite: "", ms: WALK_FRAME_MS});
    projector.play(canvas, frames, (pen, frame) => {
      pen.drawImage(sheet, (frame + 1) * cell, row * cell, cell, cell, 0, 0, cell, cell);
    });
    return captioned(canvas, direction);
  });
  // In pairs, so that a narrow window shows two rows of two.
  return [dolls.slice(0, 2), dolls.slice(2)].map((pair) => element("div", {className: "kind-gallery"}, ...pair));
}

/** @param {HTMLTextAreaElement} text */
function copyButton(text) {
  const outcome = element("span", {className: "muted", role: "status"});
  const button = element("button", {type: "button"}, "Copy JSON");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text.value);
      outcome.textContent = 'Copied. Paste it under a name in the rule\'s "looks".';
    } catch {
      text.select();
      outcome.textContent = "The browser keeps its clipboard shut. The text is selected: copy it by hand.";
    }
  };
  return {button, outcome};
}

registerView({
  id: "wardrobe",
  title: "Wardrobe",
  appliesTo: (atlas) => Object.keys(charactersOf(atlas)?.bodies ?? {}).length > 0,
  render(container, atlas, state) {
    const section = charactersOf(atlas);
    const looks = new Map(Object.entries(section.looks).sort(([a], [b]) => naturalOrder(a, b)));
    const projector = new Projector(state);
    const controls = element("div", {className: "doll-controls"});
    const stage = element("div", {className: "kind-gallery"});
    const sheet = sizedCanvas(1, 1, "Every frame");
    const text = element("textarea", {readOnly: true, spellcheck: false, ariaLabel: "The look as JSON"});
    const copy = copyButton(text);
    const shuffle = element("button", {type: "button", onclick: () => dress(randomLook(section))}, "Random");
    const preset = choiceField("Start from", ["", ...looks.keys()], "", (name) => dress(looks.get(name) ?? {}, name));

    /** @param {Partial<Look>} wanted @param {string} presetName */
    function dress(wanted, presetName = "") {
      const look = wearableLook(section, wanted);
      /** @param {string} name */
      const repaint = (name = "") => {
        state.look = look;
        for (const select of preset.querySelectorAll("select")) select.value = name;
        composeLook(sheet, atlas, look);
        sheet.style.width = `${sheet.width}px`;
        text.value = JSON.stringify(look, null, 2);
        copy.outcome.textContent = "";
        projector.clear();
        stage.replaceChildren(...walkingDolls(section, section.bodies[look.body], sheet, projector));
      };
      replaceKeepingFocus(controls, lookControls(section, look, repaint, () => dress(look)));
      repaint(presetName);
    }

    const json = element("div", {className: "doll-json"}, text, element("div", {}, copy.button, copy.outcome));
    const result = element("div", {className: "doll-result"}, captioned(sheet, "every frame"), json);
    const bar = element("div", {className: "toolbar"}, preset, shuffle, projector.control);
    const mirror = element("div", {className: "doll-mirror"}, stage, result);
    const doll = element("div", {className: "doll"}, controls, mirror);
    container.append(element("div", {className: "kind-view"}, bar, doll));
    dress(state.look ?? [...looks.values()].pop() ?? {});
    return () => projector.clear();
  },
});
