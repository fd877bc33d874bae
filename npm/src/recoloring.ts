// Generates shader code that applies a variant's colours. The colours are constants, so no lookup texture is needed.
import { channelsOf } from "./runtime.js";
import type { Variant } from "./runtime.js";

/**
 * Returns the source of a shader function `recolor`, which takes and returns a premultiplied pixel. Premultiplying
 * rounds colours, so a translucent pixel matches the nearest swap colour within that rounding error.
 */
export function recolorFunction(variant: Variant, language: "glsl" | "wgsl"): string {
  const isGlsl = language === "glsl";
  const vector = (color: string, count: 3 | 4) =>
    `vec${count}(${channelsOf(color).slice(0, count).map((channel) => (channel / 255).toFixed(7)).join(", ")})`;
  const [float, vec3, vec4] = isGlsl ? ["float", "vec3", "vec4"] : ["var", "var", "var"];
  const swaps = Object.entries(variant.swap ?? {}).map(([from, to]) => `
  gap = abs(${vector(from, 3)} * pixel.a - pixel.rgb);
  widest = max(gap.r, max(gap.g, gap.b));
  if (widest < nearest) { nearest = widest; swapped = ${vector(to, 4)}; }`);
  return `
${isGlsl ? "vec4 recolor(vec4 pixel)" : "fn recolor(pixel: vec4f) -> vec4f"} {
  ${float} nearest = (1.1 - 0.5 * step(0.999, pixel.a)) / 255.0;
  ${float} widest = 0.0;
  ${vec3} gap = vec3(0.0);
  ${vec4} swapped = vec4(pixel.rgb / max(pixel.a, 0.001), 1.0);${swaps.join("")}
  swapped *= ${vector(variant.tint ?? "#ffffff", 4)};
  return vec4(swapped.rgb, 1.0) * swapped.a * pixel.a;
}
`;
}
