// The character creator: a menu and a colour for each slot of the wardrobe.
import type { Characters, Look } from "spritebake/runtime";

function field(name: string, ...controls: HTMLElement[]): HTMLElement {
  const label = document.createElement("label");
  label.append(name, ...controls);
  return label;
}

function colorWell(name: string, value: string): HTMLInputElement {
  return Object.assign(document.createElement("input"), { type: "color", value, ariaLabel: `${name} colour` });
}

/** A menu in which "" reads "none". */
export function menu(name: string, values: string[], chosen: string): HTMLSelectElement {
  const select = Object.assign(document.createElement("select"), { name });
  select.append(...values.map((value) => new Option(value || "none", value, false, value === chosen)));
  return select;
}

/** Fills the form with controls that start from `start`, and calls `changed` with each new look. */
export function showCreator(
  form: HTMLElement, section: Characters, start: Required<Look>, changed: (look: Look) => void,
): void {
  const skin = colorWell("skin", start.skin);
  const slots = section.slots.flatMap((slot) => {
    const items = section.bodies[start.body].items.filter((id) => section.items[id].slot === slot);
    const worn = items.find((id) => id in start.wear) ?? "";
    const dye = start.wear[worn];
    const color = colorWell(slot, typeof dye === "string" ? dye : "#808080");
    return items.length > 0 ? [{ slot, item: menu(slot, ["", ...items], worn), color }] : [];
  });
  const hasOwnColors = (id: string) => section.items[id]?.colors === "own";
  const enableWells = () => {
    for (const { item, color } of slots) color.disabled = !item.value || hasOwnColors(item.value);
  };

  enableWells();
  form.replaceChildren(field("skin", skin), ...slots.map(({ slot, item, color }) => field(slot, item, color)));
  form.oninput = () => {
    enableWells();
    const wear = Object.fromEntries(slots.filter(({ item }) => item.value)
      .map(({ item, color }) => [item.value, hasOwnColors(item.value) || color.value]));
    changed({ body: start.body, skin: skin.value, wear });
  };
}
