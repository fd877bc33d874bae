// The Wardrobe view: controls for a look, and the doll that wears it.
"use strict";

/**
 * A colour picker, followed by the rule's colours as radio buttons. The radio group takes only one tab stop.
 * @param {string} label @param {string[]} offered @param {string | undefined} color Undefined disables the controls.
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
 * @param {Record<string, string | boolean>} dyes The last colour of each slot, kept while the slot is empty.
 * @param {() => void} repaint Called after a change of colour.
 * @param {() => void} rebuild Called after a change that also alters the controls.
 */
function lookControls(section, look, dyes, repaint, rebuild) {
  /** @param {string} label @param {string | undefined} id */
  const dye = (label, id) => {
    const now = id && look.wear[id];
    return colorChooser(`${label} colour`, section.palette, typeof now === "string" ? now : undefined, (color) => {
      if (id) look.wear[id] = color;
      repaint();
    });
  };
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
      if (worn && typeof look.wear[worn] === "string") dyes[`slot ${slot}`] = look.wear[worn];
      const color = dyes[`slot ${slot}`] ?? true;
      const kept = Object.entries(look.wear).filter(([other]) => other !== worn);
      look.wear = Object.fromEntries(id ? [...kept, [id, color]] : kept);
      rebuild();
    };
    controls.push(choiceField(slot, ["", ...items], worn ?? "", change), dye(slot, worn));
  }
  return [...controls, ...BASE_GARMENTS.flatMap((id) => [heading(id.split("_")[1]), dye(id, id)])];
}

/**
 * Plays a move in each direction, from the look's composed sheet. If the rule has no moves, it plays the walk, which
 * starts at the second column.
 * @param {Atlas} atlas @param {string} body @param {Move | undefined} move
 * @param {HTMLCanvasElement} sheet @param {Projector} projector
 */
function movingDolls(atlas, body, move, sheet, projector) {
  const characters = charactersOf(atlas);
  const directions = runtime.directionsOf({characters});
  const {cell, moves, walk = {}} = characters.bodies[body];
  const lengths = (move && moves?.[move.name].frames) ?? walk;
  const zoom = Math.max(1, zoomToFit(cell, directions.length > 4 || innerWidth < 900 ? 128 : 200));
  const dolls = directions.map((direction, row) => {
    const canvas = sizedCanvas(cell, cell, `${move?.name ?? "Walking"} ${direction}`, zoom);
    const frames = Array(lengths[direction] ?? lengths.east).fill({sprite: "", ms: move?.frame_ms ?? 100});
    projector.play(canvas, frames, (pen, frame) => {
      pen.drawImage(sheet, (move ? frame : frame + 1) * cell, row * cell, cell, cell, 0, 0, cell, cell);
    }, move?.repeat);
    return captioned(canvas, direction);
  });
  // Group the dolls in pairs, so that a narrow window shows rows of two.
  const pairs = dolls.flatMap((_, at) => (at % 2 === 0 ? [dolls.slice(at, at + 2)] : []));
  return pairs.map((pair) => element("div", {className: "kind-gallery"}, ...pair));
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

    const moves = section.moves ?? [];
    const move = () => moves.find(({name}) => name === state.move) ?? moves.at(1) ?? moves.at(0);
    const moveMenu = choiceField("Move", moves.map(({name}) => name), move()?.name ?? "", (name) => {
      state.move = name;
      dress(state.look, state.preset);
    });

    /** @param {Partial<Look>} wanted @param {string} presetName */
    function dress(wanted, presetName = "") {
      const look = wearableLook(section, wanted);
      // Items that this body lacks are remembered, in case the user switches to a body that has them.
      const aside = Object.entries(wanted.wear ?? {}).filter(([id]) =>
        !BASE_GARMENTS.includes(id) && !section.bodies[look.body].items.includes(id));
      const whole = () => ({...look, wear: {...Object.fromEntries(aside), ...look.wear}});
      /** @param {string} name */
      const repaint = (name = "") => {
        Object.assign(state, {look: whole(), preset: name});
        for (const select of preset.querySelectorAll("select")) select.value = name;
        composeLook(sheet, atlas, look, move());
        sheet.style.width = `${sheet.width}px`;
        text.value = JSON.stringify(look, null, 2);
        copy.outcome.textContent = "";
        projector.clear();
        stage.replaceChildren(...movingDolls(atlas, look.body, move(), sheet, projector));
      };
      replaceKeepingFocus(controls, lookControls(section, look, state.dyes ??= {}, repaint, () => dress(whole())));
      repaint(presetName);
    }

    const json = element("div", {className: "doll-json"}, text, element("div", {}, copy.button, copy.outcome));
    const result = element("div", {className: "doll-result"}, captioned(sheet, "every frame"), json);
    const bar = element("div", {className: "toolbar"},
      preset, shuffle, moves.length > 1 && moveMenu, projector.control);
    const mirror = element("div", {className: "doll-mirror"}, stage, result);
    const doll = element("div", {className: "doll"}, controls, mirror);
    container.append(element("div", {className: "kind-view"}, bar, doll));
    // A preset look follows changes to the rule until the user alters it here.
    const followed = state.preset ?? [...looks.keys()].at(-1);
    dress(looks.get(followed) ?? state.look ?? {}, looks.has(followed) ? followed : "");
    const noteScrolls = restoreScrolls(state, container);
    return () => {
      noteScrolls();
      projector.clear();
    };
  },
});
