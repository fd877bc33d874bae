// Reads the KTX and DDS files that spritebake writes. The engines' own readers miscount ASTC's larger blocks, and do
// not say which way the rows go.

export interface Level {
  width: number;
  height: number;
  data: Uint8Array<ArrayBuffer>;
}

/** A page of BC7 or ASTC blocks. */
export interface Blocks {
  codec: "bc7" | "astc";
  /** A block's side in pixels. */
  block: 4 | 6 | 8;
  /** The OpenGL internal format for this codec and block size. */
  internalFormat: number;
  /** The rows are stored from the bottom. */
  flipped: boolean;
  /** The page, and then its mipmaps. */
  levels: [Level, ...Level[]];
}

const BC7 = 0x8e8c;
const INTERNAL_FORMATS = new Map<number, Pick<Blocks, "codec" | "block">>([
  [BC7, { codec: "bc7", block: 4 }],
  [0x93b0, { codec: "astc", block: 4 }],
  [0x93b4, { codec: "astc", block: 6 }],
  [0x93b7, { codec: "astc", block: 8 }],
]);
const BLOCK_BYTES = 16;

/** Throws if the file is of another type, or is cut short. */
export function readBlocks(file: ArrayBuffer): Blocks {
  const view = new DataView(file);
  const number = (at: number) => view.getUint32(at, true);
  const text = (at: number, length: number) => new TextDecoder().decode(new Uint8Array(file, at, length));

  const isKtx = text(1, 6) === "KTX 11";
  const isDds = text(0, 4) === "DDS " && number(128) === 98;
  const internalFormat = isKtx ? number(28) : BC7;
  const format = INTERNAL_FORMATS.get(internalFormat);
  if (!format || !(isKtx || isDds)) throw new Error("it is no KTX or DDS file of BC7 or ASTC");
  const header = isKtx
    ? { width: number(36), height: number(40), levels: number(56), bytes: 64 + number(60) }
    : { width: number(16), height: number(12), levels: number(28), bytes: 148 };

  let at = header.bytes;
  const nextLevel = (index: number): Level => {
    const width = Math.max(header.width >> index, 1);
    const height = Math.max(header.height >> index, 1);
    const bytes = Math.ceil(width / format.block) * Math.ceil(height / format.block) * BLOCK_BYTES;
    // In KTX, each mip level is preceded by its length in four bytes.
    const start = isKtx ? at + 4 : at;
    at = start + bytes;
    return { width, height, data: new Uint8Array(file, start, bytes) };
  };
  const levels: Blocks["levels"] = [nextLevel(0)];
  while (levels.length < header.levels) levels.push(nextLevel(levels.length));
  return { ...format, internalFormat, flipped: isKtx && text(64, number(60)).includes("T=u"), levels };
}

/**
 * The mip levels that WebGL 1 can use. It supports mipmaps only if both sides are powers of two, and draws any other
 * mipmapped texture black.
 */
export function levelsForWebGL1({ levels }: Blocks): Level[] {
  const [{ width, height }] = levels;
  return (width & (width - 1)) === 0 && (height & (height - 1)) === 0 ? levels : levels.slice(0, 1);
}
