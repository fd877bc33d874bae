// A PixiJS filter that applies a variant on the graphics card.
import { defaultFilterVert, Filter, GlProgram, GpuProgram } from "pixi.js";

import { recolorFunction } from "./recoloring.js";
import type { Variant } from "./runtime.js";

const FOR_WEBGL = `
in vec2 vTextureCoord;
out vec4 finalColor;
uniform sampler2D uTexture;
void main() { finalColor = recolor(texture(uTexture, vTextureCoord)); }
`;

// PixiJS binds its filters' uniforms by these names, and lays them out in this order.
const FOR_WEBGPU = `
struct GlobalFilterUniforms {
  uInputSize: vec4<f32>, uInputPixel: vec4<f32>, uInputClamp: vec4<f32>,
  uOutputFrame: vec4<f32>, uGlobalFrame: vec4<f32>, uOutputTexture: vec4<f32>,
};
@group(0) @binding(0) var<uniform> gfu: GlobalFilterUniforms;
@group(0) @binding(1) var uTexture: texture_2d<f32>;
@group(0) @binding(2) var uSampler: sampler;

struct Corner { @builtin(position) place: vec4<f32>, @location(0) uv: vec2<f32> };

@vertex fn mainVertex(@location(0) aPosition: vec2<f32>) -> Corner {
  let within = aPosition * gfu.uOutputFrame.zw;
  let place = 2.0 * (gfu.uOutputFrame.xy + within) / gfu.uOutputTexture.xy - 1.0;
  return Corner(vec4(place.x, place.y * gfu.uOutputTexture.z, 0.0, 1.0), within * gfu.uInputSize.zw);
}

@fragment fn mainFragment(@location(0) uv: vec2<f32>) -> @location(0) vec4<f32> {
  return recolor(textureSample(uTexture, uSampler, uv));
}
`;

/**
 * A filter for one of the manifest's `variants`: `sprite.filters = recolorFilter(units.manifest.variants.blue)`.
 * It swaps exact colours, so load the atlas with the filter "nearest", and leave the sprite's tint white.
 */
export function recolorFilter(variant: Variant): Filter {
  const source = recolorFunction(variant, "wgsl") + FOR_WEBGPU;
  const fragment = recolorFunction(variant, "glsl") + FOR_WEBGL;
  return new Filter({
    glProgram: GlProgram.from({ vertex: defaultFilterVert, fragment, preferredFragmentPrecision: "highp" }),
    gpuProgram: GpuProgram.from({
      vertex: { source, entryPoint: "mainVertex" },
      fragment: { source, entryPoint: "mainFragment" },
    }),
    resolution: "inherit",
  });
}
