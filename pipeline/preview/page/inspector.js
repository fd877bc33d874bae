// The panel beside the sprites, which tells all that is known of the selected one.
"use strict";

/**
 * The files that an exhibit was made from.
 * @param {Atlas} atlas
 * @param {Exhibit} exhibit
 */
function sourcesOf(atlas, {frames}) {
  return [...new Set(frames.flatMap(({sprite}) => own(atlas.sources, sprite) ?? []))];
}

/** How many vertices a sprite's mesh has, and how much of the trimmed box it keeps. @param {Sprite} sprite */
function meshFacts(sprite) {
  const area = trianglesOf(sprite).reduce((sum, [a, b, c]) =>
    sum + ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2, 0);
  const share = Math.round(100 * area / (sprite.w * sprite.h));
  return sprite.mesh && `${sprite.mesh.vertices.length / 2} vertices, ${share}% of the box`;
}

/**
 * Fills the panel, and returns a function that paints the exhibit at a given time.
 * @param {HTMLElement} panel
 * @param {Atlas} atlas
 * @param {Exhibit} exhibit
 * @param {Guides} guides
 */
function inspectExhibit(panel, atlas, exhibit, guides) {
  const {name, frames, change} = exhibit;
  /** @param {Sprite} sprite */
  const spriteFacts = ({size, offset, w, h, page, x, y, rotated, pivot, borders, content}) => ({
    Size: size.join(" × "),
    Trimmed: w > 0 ? `${w} × ${h} at ${offset.join(", ")}` : "blank",
    Page: page !== undefined && `${atlas.manifest.pages[page].file} at ${x}, ${y}${rotated ? ", turned" : ""}`,
    Pivot: pivot?.map((share, axis) => Number((share * size[axis]).toFixed(2))).join(", "),
    Borders: borders?.join(", "),
    Content: content?.join(", "),
    Mesh: meshFacts(atlas.manifest.sprites[name]),
  });
  const plays = repeatOf(atlas, exhibit);
  const facts = exhibit.animated
    ? {Frames: String(frames.length), Lasts: `${frames.reduce((sum, {ms}) => sum + ms, 0)} ms`,
      Plays: plays === 1 ? "once" : plays > 0 && `${plays} times`}
    : spriteFacts(atlas.manifest.sprites[name]);
  /** @param {string} title @param {string} className @param {(Node | string)[][]} rows */
  const list = (title, className, rows) => rows.length === 0 ? [] : [element("h4", {}, title),
    element("ul", {className}, ...rows.map((row) => element("li", {}, ...row)))];
  /** @param {Frame} frame */
  const frameRow = ({sprite, ms, dx = 0, dy = 0}) => [element("span", {}, sprite),
    element("span", {className: "muted"}, `${dx || dy ? `${dx}, ${dy} · ` : ""}${ms} ms`)];

  /** @param {"boxes" | "points"} sort */
  const markRows = (sort) => Object.entries((!exhibit.animated && atlas.manifest.sprites[name][sort]) || {})
    .map(([mark, numbers]) => [element("span", {}, mark), element("span", {className: "muted"}, numbers.join(", "))]);

  const {canvas, paint} = exhibitCanvas(atlas, exhibit, {...guides, width: 272, height: 272, zoom: Infinity});
  const top = panel.dataset.shows === exhibit.key ? panel.scrollTop : 0;
  panel.dataset.shows = exhibit.key;
  panel.replaceChildren(canvas,
    element("h3", {}, name, " ", change && element("b", {className: `badge ${change}`}, change)),
    element("dl", {}, ...Object.entries(facts).flatMap(([term, value]) =>
      value ? [element("dt", {}, term), element("dd", {}, value)] : [])),
    ...list("Boxes", "rows", markRows("boxes")),
    ...list("Points", "rows", markRows("points")),
    ...list("Frames", "rows", exhibit.animated ? frames.map(frameRow) : []),
    ...list("Source files", "sources", sourcesOf(atlas, exhibit).map((file) => [element("code", {}, file)])));
  panel.scrollTop = top;
  return paint;
}
