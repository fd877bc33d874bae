// The views of pelts, layers, hats, textures and tilesets.
"use strict";

/** Maps each sprite's built name (its name before any renaming) to its name in the manifest. @param {Atlas} atlas */
const finalNames = (atlas) =>
  new Map(Object.keys(atlas.manifest.sprites).map((name) => [own(atlas.built_names, name) ?? name, name]));

/** The built names of the sprites that are not variants. @param {Atlas} atlas */
const builtNames = (atlas) => [...finalNames(atlas).keys()].filter((name) =>
  !atlas.variants.some((variant) => name.endsWith(`@${variant}`)));

/**
 * The axis whose values are the frames of the pattern's animations, or undefined if there is no such axis.
 * @param {Atlas} atlas @param {string} pattern @param {GridAxis[]} axes
 */
function frameAxisOf(atlas, pattern, axes) {
  const escaped = (/** @type {string} */ text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // Every second piece is the name of an axis.
  const pieces = pattern.split(/\{([^{}]*)\}/);
  const inOrder = pieces.flatMap((piece, at) => (at % 2 === 1 ? axes.filter(({name}) => name === piece) : []));
  const form = new RegExp(`^${pieces.map((piece, at) => {
    const axis = at % 2 === 1 && axes.find(({name}) => name === piece);
    return axis ? `(${axis.values.map(escaped).join("|")})` : escaped(at % 2 === 1 ? `{${piece}}` : piece);
  }).join("")}$`);
  for (const frames of Object.values(atlas.manifest.animations)) {
    const [first, second] = frames.slice(0, 2).map(({sprite}) => form.exec(own(atlas.built_names, sprite) ?? sprite));
    if (first && second) return inOrder.find((_, at) => first[at + 1] !== second[at + 1]);
  }
  return undefined;
}

/**
 * A grid of the sprites that match a name pattern such as "slime/{palette}/{mood}". Two axes are the rows and columns,
 * and the others get menus. An axis of animation frames can be played instead.
 * @param {Showcase} showcase @param {string} pattern @param {GridAxis[]} allAxes
 */
function axisGrid(showcase, pattern, allAxes) {
  const {atlas} = showcase;
  const axes = allAxes.filter((axis) => pattern.includes(`{${axis.name}}`));
  const place = new Map(axes.map((axis) => [axis.name, axis.values[0]]));
  const [sprites, variant] = [finalNames(atlas), showcase.variant()];
  /** @param {Map<string, string>} values */
  const nameAt = (values) => pattern.replace(/\{([^{}]*)\}/g, (whole, axis) => values.get(axis) ?? whole) + variant;

  const animationOf = new Map(Object.entries(atlas.manifest.animations).flatMap(([name, frames]) =>
    frames.map(({sprite}) => [sprite, name])));
  const frameAxis = frameAxisOf(atlas, pattern, axes);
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
  // A search for a whole name, such as Tiger/COCOA/sleeping, also sets the menus.
  const parts = showcase.words.flatMap((word) => word.split("/")).filter(Boolean);
  for (const {name, values} of free) {
    const whole = values.filter((value) => parts.includes(value.toLowerCase()));
    const sought = whole.length > 0 ? whole : values.filter((value) => parts.some((part) => hasWords(value, [part])));
    const value = showcase.choose(`Which ${name}`, sought.length > 0 ? sought : values);
    showcase.settle(`Which ${name}`, value);
    place.set(name, value);
  }

  /** @param {string} row @param {string} column */
  const cellAt = (row, column) => {
    const values = new Map(place).set(rows.name, row).set(columns.name, column);
    // An animation may lack any of its frames.
    const built = plays
      ? frameAxis.values.map((frame) => nameAt(values.set(frameAxis.name, frame))).find((name) => sprites.has(name))
      : nameAt(values);
    const sprite = sprites.get(built ?? "");
    const animation = plays && sprite !== undefined ? animationOf.get(sprite) : undefined;
    const cell = sprite === undefined ? undefined : exhibitNamed(atlas, animation ?? sprite, animation !== undefined);
    return cell && {...cell, built: built ?? ""};
  };
  return showcase.grid(rows, columns, cellAt);
}

/** @param {Atlas} atlas */
const peltNames = (atlas) => builtNames(atlas).map((name) => name.split("/"));

registerView({
  id: "pelts",
  title: "Pelts",
  // An atlas made from a list of cats has no axes, because its sprites are named by the cats' ids.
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
    /** @type {{hats: Record<string, {teams: string[]}>, worn: boolean,
     *         renamed?: Record<string, Record<string, string>>}} */
    const {hats, worn, renamed} = atlas.manifest.hats;
    const names = Object.keys(hats).sort(naturalOrder);
    const colored = names.filter((name) => hats[name].teams.length > 0);
    const plain = names.filter((name) => hats[name].teams.length === 0);
    /** @param {Showcase} view */
    const build = (view) => {
      const variant = view.variant();
      /** @param {string} built */
      const cell = (built) => {
        const name = own(renamed?.animations ?? {}, built);
        const exhibit = name === null ? undefined : exhibitNamed(atlas, (name ?? built) + variant, true);
        return exhibit && {...exhibit, built};
      };
      /** @type {HTMLElement[]} */
      const parts = [];
      if (!worn) parts.push(element("p", {className: "muted"}, 'To see these worn, name a wearer in "on".'));
      if (colored.length > 0) {
        const teams = {name: "teams", values: [...new Set(colored.flatMap((name) => hats[name].teams))]};
        const grid = view.grid({name: "hats", values: colored}, teams, (hat, team) => cell(`${hat}/${team}`));
        parts.push(element("h3", {}, "In each team's colour"), grid);
      }
      const cells = new Map(plain.flatMap((built) => cell(built) ?? []).map((one) => [one.name, one]));
      const found = [...cells.keys()].filter((name) => hasWords(name, view.words));
      const shown = view.part("Range of plain hats", found, 256);
      if (shown.length > 0) {
        const figures = shown.map((name) =>
          captioned(view.picture(/** @type {Exhibit} */ (cells.get(name)), view.zoom(3)), name));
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
  const fitting = Math.min(zoomToFit(width * across, 1060), Math.max(1, zoomToFit(width * across, 640)));
  const zoom = view.zoom(fitting, `${width} ${height}`);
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
    // The manifest's section does not list the pairs of type and size, so the types come from the sprites' names.
    const sprites = finalNames(atlas);
    const types = [...new Set(builtNames(atlas).map((name) => name.slice(0, name.lastIndexOf("/"))))];
    types.sort(naturalOrder);
    /** @param {Showcase} view */
    const build = (view) => {
      const type = view.choose("Type", types);
      const size = view.choose("Size", smallestFirst.filter((name) => sprites.has(`${type}/${name}`)));
      const name = sprites.get(`${type}/${size}${view.variant()}`);
      return [name === undefined ? element("p", {className: "empty"}, "Nothing matches.") : tiledTexture(view, name)];
    };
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
      const canvas = sizedCanvas(width, height, name, view.zoom(zoomToFit(width, 720), name));
      penOf(canvas).drawImage(image, 0, 0);
      const facts = `${file}: ${columns} × ${rows} tiles of ${cell.join(" × ")}, margin ${margin}, spacing ${spacing}`;
      const change = own(atlas.changed_tilesets, name);
      if (change) canvas.classList.add(change);
      const sources = (own(atlas.tileset_sources, name) ?? []).map((source) => element("code", {}, `${source} `));
      return [captioned(canvas, facts),
        element("p", {className: "sources"}, change && element("b", {className: `badge ${change}`}, change), " ",
          ...sources)];
    };
    return new Showcase(atlas, state, build).show(container, true);
  },
});
