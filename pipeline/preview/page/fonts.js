// The Fonts view: a line of the user's own text, set as a game would set it.
"use strict";

/**
 * Where each glyph of a line goes, and the characters that the font lacks.
 * @param {Font} font @param {string} text
 */
function setLine(font, text) {
  const characters = [...text.normalize()];
  const known = characters.filter((character) => own(font.glyphs, character));
  let pen = 0;
  const glyphs = known.map((character, at) => {
    const glyph = font.glyphs[character];
    pen += own(own(font.kerning, known[at - 1] ?? "") ?? {}, character) ?? 0;
    const placed = {...glyph, left: pen + glyph.offset[0], top: glyph.offset[1]};
    pen += glyph.advance;
    return placed;
  });
  return {glyphs, missing: [...new Set(characters.filter((character) => !own(font.glyphs, character)))]};
}

/** @param {Showcase} view @param {string} name @param {Font} font @param {string} text */
function fontSample(view, name, font, text) {
  const {glyphs, missing} = setLine(font, text);
  // Outlines and accents may reach past the line.
  const left = Math.min(0, ...glyphs.map((glyph) => glyph.left));
  const top = Math.min(0, ...glyphs.map((glyph) => glyph.top));
  const width = Math.max(1, ...glyphs.map((glyph) => glyph.left + glyph.w)) - left;
  const height = Math.max(font.line_height, ...glyphs.map((glyph) => glyph.top + glyph.h)) - top;
  const canvas = sizedCanvas(width, height, `${name}, written`, view.zoom(font.size < 24 ? 2 : 1, name));
  for (const {page, x = 0, y = 0, w, h, ...place} of glyphs) {
    const image = page === undefined ? undefined : view.atlas.bitmaps[view.atlas.manifest.pages[page].file];
    if (image) penOf(canvas).drawImage(image, x, y, w, h, place.left - left, place.top - top, w, h);
  }
  const pairs = Object.values(font.kerning).reduce((sum, amounts) => sum + Object.keys(amounts).length, 0);
  const facts = [`${name}: ${font.size} pixels`, counted(Object.keys(font.glyphs).length, "glyph"),
    counted(pairs, "kerned pair"), font.spread && `a distance field of ${counted(font.spread, "pixel")}`,
    missing.length > 0 && `it lacks ${missing.join(" ")}`];
  return captioned(canvas, facts.filter(Boolean).join(", "));
}

registerView({
  id: "fonts",
  title: "Fonts",
  appliesTo: ({manifest}) => manifest.fonts,
  render(container, atlas, state) {
    const fonts = atlas.manifest.fonts ?? {};
    state.text ??= "AVAST! Two jovial wizards quickly fix 1,234 maps.";
    const showcase = new Showcase(atlas, state, (view) => {
      const name = view.choose("Font", Object.keys(fonts).sort(naturalOrder));
      return [fontSample(view, name, fonts[name], state.text)];
    });
    const text = element("input", {type: "search", value: state.text, maxLength: 200, size: 44, ariaLabel: "Your text",
      "data-keys": "/"});
    text.oninput = () => {
      state.text = text.value;
      showcase.refresh();
    };
    return showcase.show(container, true, text);
  },
});
