// The views of pelts, layers, hats, textures and tilesets.
"use strict";

/**
 * A grid of the sprites that a name such as "slime/{palette}/{mood}" makes, with menus for the axes that it has no room
 * for. An axis of frames is played.
 * @param {Showcase} showcase @param {string} pattern @param {GridAxis[]} allAxes
 */
function axisGrid(showcase, pattern, allAxes) {
  const {atlas} = showcase;
  const axes = allAxes.filter((axis) => pattern.includes(`{${axis.name}}`));
  const place = new Map(axes.map((axis) => [axis.name, axis.values[0]]));
  /** @param {Map<string, string>} values */
  const nameAt = (values) => pattern.replace(/\{([^{}]*)\}/g, (whole, axis) => values.get(axis) ?? whole);

  const animations = new Map(
    Object.entries(atlas.manifest.animations).map(([name, frames]) => [frames[0]?.sprite, {name, frames}]),
  );
  const second = animations.get(nameAt(place))?.frames[1]?.sprite;
  const frameAxis = axes.find((axis) => second && nameAt(new Map(place).set(axis.name, axis.values[1])) === second);
  const plays = frameAxis && showcase.choose("Frames", ["played", "apart"]) === "played";

  let free = axes.filter((axis) => !plays || axis !== frameAxis);
  /** @param {string} label @param {(names: string[]) => string | undefined} prefer @returns {GridAxis} */
  const take = (label, prefer) => {
    const names = free.map((axis) => axis.name);
    const name = showcase.choose(label, names, prefer(names));
    const taken = free.find((axis) => axis.name === name);
    free = free.filter((axis) => axis !== taken);
    return taken ?? {name: "", values: [""]};
  };
  const columns = take("Columns", (names) => (names.includes("palette") ? "palette" : names[1]));
  const rows = take("Rows", (names) => names[0]);
  for (const {name, values} of free) {
    const sought = values.filter((value) => showcase.words.some((word) => hasWords(value, [word])));
    place.set(name, showcase.choose(`Which ${name}`, sought.length > 0 ? sought : values));
  }

  /** @param {string} row @param {string} column */
  const cellAt = (row, column) => {
    const name = nameAt(new Map(place).set(rows.name, row).set(columns.name, column));
    const animation = plays ? animations.get(name) : undefined;
    return exhibitNamed(atlas, animation?.name ?? name, Boolean(animation));
  };
  return showcase.grid(rows, columns, cellAt);
}

/** @param {Atlas} atlas */
const peltNames = (atlas) => Object.keys(atlas.manifest.sprites).map((name) => name.split("/"));

registerView({
  id: "pelts",
  title: "Pelts",
  // A list of cats has no axes: its sprites go by their ids.
  appliesTo: (atlas) => atlas.kind === "pelts" && peltNames(atlas).some((parts) => parts.length === 3),
  render(container, atlas, state) {
    const names = peltNames(atlas).filter((parts) => parts.length === 3);
    const axes = ["pelt", "palette", "pose"].map((name, at) => ({
      name,
      values: [...new Set(names.map((parts) => parts[at]))].sort(naturalOrder),
    }));
    return new Showcase(atlas, state, (view) => [axisGrid(view, "{pelt}/{palette}/{pose}", axes)]).show(container);
  },
});

registerView({
  id: "layers",
  title: "Layers",
  appliesTo: (atlas) => atlas.manifest.layers?.names.length > 0,
  render(container, atlas, state) {
    /** @type {{axes: GridAxis[], names: string[]}} */
    const {axes, names} = atlas.manifest.layers;
    return new Showcase(atlas, state, (view) => [axisGrid(view, view.choose("Name", names), axes)]).show(container);
  },
});

registerView({
  id: "hats",
  title: "Hats",
  appliesTo: (atlas) => Object.keys(atlas.manifest.hats?.hats ?? {}).length > 0,
  render(container, atlas, state) {
    /** @type {{hats: Record<string, {teams: string[]}>, worn: boolean}} */
    const {hats, worn} = atlas.manifest.hats;
    const names = Object.keys(hats).sort(naturalOrder);
    const colored = names.filter((name) => hats[name].teams.length > 0);
    const plain = names.filter((name) => hats[name].teams.length === 0);
    /** @param {string} name */
    const cell = (name) => /** @type {Exhibit} */ (exhibitNamed(atlas, name, true));
    /** @param {Showcase} view */
    const build = (view) => {
      /** @type {HTMLElement[]} */
      const parts = [];
      if (!worn) parts.push(element("p", {className: "muted"}, 'To see these worn, name a wearer in "on".'));
      if (colored.length > 0) {
        const teams = {name: "teams", values: hats[colored[0]].teams};
        const grid = view.grid({name: "hats", values: colored}, teams, (hat, team) => cell(`${hat}/${team}`));
        parts.push(element("h3", {}, "In each team's colour"), grid);
      }
      const shown = view.part("Range of plain hats", plain.filter((name) => hasWords(name, view.words)), 256);
      if (shown.length > 0) {
        const figures = shown.map((name) => captioned(view.picture(cell(name), view.zoom(3)), name));
        parts.push(element("h3", {}, "The same for all"), element("div", {className: "kind-gallery"}, ...figures));
      }
      return parts;
    };
    return new Showcase(atlas, state, build).show(container);
  },
});

/** @param {Showcase} view @param {string} name */
function tiledTexture(view, name) {
  const [width, height] = view.atlas.manifest.sprites[name].size;
  const counts = [1, 2, 3, 4, 6, 8].filter((count) => count <= 2 || count ** 2 * width * height <= GRID_MOST_PIXELS);
  /** @param {string} label @param {number} fitting */
  const repeats = (label, fitting) =>
    Number(view.choose(label, counts.map(String), String(counts.filter((count) => count <= fitting).at(-1))));
  const [across, down] = [repeats("Across", Math.max(2, 1060 / width)), repeats("Down", Math.max(2, 600 / height))];
  const gap = view.choose("Edges", ["joined", "apart"]) === "apart" ? 2 : 0;
  const zoom = view.zoom(Math.min(zoomToFit(width * across, 1060), Math.max(1, zoomToFit(width * across, 640))));
  const canvas = sizedCanvas((width + gap) * across - gap, (height + gap) * down - gap, `${name}, tiled`, zoom);
  for (let tile = 0; tile < across * down; tile++) {
    const [column, row] = [tile % across, Math.floor(tile / across)];
    drawSprite(penOf(canvas), view.atlas, name, column * (width + gap), row * (height + gap));
  }
  return captioned(canvas, `${name}, ${width} × ${height}`);
}

registerView({
  id: "textures",
  title: "Tiled",
  appliesTo: (atlas) => Boolean(atlas.manifest.textures) && Object.keys(atlas.manifest.sprites).length > 0,
  render(container, atlas, state) {
    /** @type {{sizes: Record<string, number[]>}} */
    const {sizes} = atlas.manifest.textures;
    const smallestFirst = Object.keys(sizes).sort((a, b) => sizes[a][0] * sizes[a][1] - sizes[b][0] * sizes[b][1]);
    // The section leaves the pairs out, so the types come from the sprites' names.
    const suffix = `/${smallestFirst[0]}`;
    const names = Object.keys(atlas.manifest.sprites).filter((name) => name.endsWith(suffix));
    const types = names.map((name) => name.slice(0, -suffix.length)).sort(naturalOrder);
    /** @param {Showcase} view */
    const build = (view) => [tiledTexture(view, `${view.choose("Type", types)}/${view.choose("Size", smallestFirst)}`)];
    return new Showcase(atlas, state, build).show(container, true);
  },
});

registerView({
  id: "tilesets",
  title: "Tilesets",
  appliesTo: (atlas) => Object.keys(atlas.manifest.tilesets ?? {}).length > 0,
  render(container, atlas, state) {
    const {tilesets} = atlas.manifest;
    /** @param {Showcase} view */
    const build = (view) => {
      const name = view.choose("Tileset", Object.keys(tilesets).sort(naturalOrder));
      const {file, maps = {}, cell, columns, rows, margin, spacing} = tilesets[name];
      const image = atlas.bitmaps[own(maps, view.choose("Map", ["", ...Object.keys(maps)])) ?? file];
      const [width, height] = [image.naturalWidth, image.naturalHeight];
      const canvas = sizedCanvas(width, height, name, view.zoom(zoomToFit(width, 720)));
      penOf(canvas).drawImage(image, 0, 0);
      const facts = `${file}: ${columns} × ${rows} tiles of ${cell.join(" × ")}, margin ${margin}, spacing ${spacing}`;
      return [captioned(canvas, facts)];
    };
    return new Showcase(atlas, state, build).show(container, true);
  },
});
