// Packs art_src/ into out/sheets/ with AssetPack. The arguments are its folder, and "watch" to go on after each save.
import { pathToFileURL } from "node:url";

const [folder, mode] = process.argv.slice(2);
const { AssetPack } = await import(pathToFileURL(`${folder}/dist/core/index.js`));
const { texturePacker } = await import(pathToFileURL(`${folder}/dist/texture-packer/index.js`));

// It packs one size and compresses nothing further, which is less than its usual settings do.
const packer = texturePacker({
  texturePacker: { padding: 1, allowRotation: false },
  resolutionOptions: { resolutions: { default: 1 }, maximumTextureSize: 2048 },
});
const assetPack = new AssetPack({
  entry: ".",
  ignore: ["{out,rules}", "{out,rules}/**", "*.{conf,txt}"],
  output: "out/sheets",
  cacheLocation: "out/cache",
  logLevel: "error",
  strict: true,
  pipes: [packer],
  assetSettings: [{ files: ["art_src"], settings: {}, metaData: { tps: true } }],
});
await (mode === "watch" ? assetPack.watch(() => console.log("\nshown")) : assetPack.run());
