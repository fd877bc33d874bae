// Decodes pages into a form that Phaser 4 draws correctly. Phaser premultiplies every image itself, and never turns a
// rotated sprite upright. It accepts compressed textures only if they are premultiplied and stored bottom row first.
import type * as Phaser from "phaser";

import type { Manifest } from "./atlas.js";
import { levelsForWebGL1, readBlocks } from "./blocks.js";
import type { Level } from "./blocks.js";
import { isBlockFormat, Unsupported } from "./loading.js";
import type { Decoder } from "./loading.js";

/** A compressed texture, in the form that Phaser's own KTX parser returns. */
interface Compressed {
  compressed: true;
  format: string;
  internalFormat: number;
  width: number;
  height: number;
  mipmaps: Level[];
}

export type Picture = HTMLImageElement | HTMLCanvasElement | Compressed;

export function canvasOfSize(width: number, height: number): CanvasRenderingContext2D {
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!context) throw new Error("the browser gave no 2D canvas");
  return context;
}

async function decodeImage(file: Blob): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error("it is no image that this browser reads"));
    });
    return image;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** Reads an image's stored pixels through WebGL. A 2D canvas would premultiply them again and lose the faint ones. */
function storedPixels(image: HTMLImageElement): ImageData {
  const gl = document.createElement("canvas").getContext("webgl");
  if (!gl) throw new Unsupported("premultiplied pages need WebGL");
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const pixels = new ImageData(image.width, image.height);
  gl.readPixels(0, 0, image.width, image.height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.data.buffer));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return pixels;
}

/** Divides the colours by alpha, so that Phaser's premultiplication restores the stored values. */
function withStraightAlpha(image: HTMLImageElement): HTMLCanvasElement {
  const pixels = storedPixels(image);
  const { data } = pixels;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3]!;
    if (alpha === 0 || alpha === 255) continue;
    for (let channel = at; channel < at + 3; channel++) data[channel] = (data[channel]! * 255) / alpha;
  }
  const context = canvasOfSize(image.width, image.height);
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}

/** A copy of the page on which its rotated sprites are upright. */
export function turnedBack(picture: Picture, rotation: Manifest["rotation"]): HTMLCanvasElement {
  if ("compressed" in picture) throw new Error("blocks cannot be turned");
  const context = canvasOfSize(picture.height, picture.width);
  if (rotation === "anticlockwise") context.setTransform(0, 1, -1, 0, picture.height, 0);
  else context.setTransform(0, -1, 1, 0, 0, picture.width);
  context.imageSmoothingEnabled = false;
  context.drawImage(picture, 0, 0);
  return context.canvas;
}

export function decoderFor(renderer: Phaser.Game["renderer"] | null): Decoder<Picture> {
  const family = { bc7: "BPTC", astc: "ASTC" };
  return {
    map: "normal",

    check({ format, premultiplied }, manifest) {
      if (!isBlockFormat(format)) return;
      if (!renderer || !("gl" in renderer) || !renderer.supportsCompressedTexture(family[format]))
        throw new Unsupported("the renderer lacks it");
      if (!premultiplied) throw new Unsupported('Phaser needs blocks with "premultiply": true');
      if (Object.values(manifest.sprites).some((sprite) => sprite.rotated))
        throw new Unsupported("Phaser cannot draw rotated sprites from blocks");
    },

    async decode(file, { format, premultiplied }, isMap) {
      if (!isBlockFormat(format)) {
        const image = await decodeImage(file);
        return premultiplied && !isMap ? withStraightAlpha(image) : image;
      }
      const blocks = readBlocks(await file.arrayBuffer());
      if (!blocks.flipped) throw new Unsupported('Phaser needs blocks with "flip": true');
      const { internalFormat, levels: [{ width, height }] } = blocks;
      const mipmaps = levelsForWebGL1(blocks);
      return { compressed: true, format: family[format], internalFormat, width, height, mipmaps };
    },
  };
}
