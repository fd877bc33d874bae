// Draws the sheet of pairs.py with Spine's runtime, whose y runs upward from the centre of the canvas.
import { AssetManager, BlendMode, ManagedWebGLRenderingContext, SceneRenderer } from "@esotericsoftware/spine-webgl";

const canvas = Object.assign(document.querySelector("canvas"), { width: job.width, height: job.height });
const context = new ManagedWebGLRenderingContext(canvas, { alpha: true, antialias: false });
const assets = new AssetManager(context);
const atlases = await Promise.all(job.pairs.map(({ name }) => assets.loadTextureAtlasAsync(`${name}/${name}.atlas`)));
const renderer = new SceneRenderer(canvas, context);
renderer.begin();
renderer.batcher.setBlendMode(BlendMode.Normal);
atlases.forEach((atlas, row) => job.sprites.forEach((sprite, column) => {
  const region = atlas.findRegion(sprite);
  const side = region.width * job.zoom;
  renderer.drawRegion(region, column * job.cell - job.width / 2, job.height / 2 - row * job.cell - side, side, side);
}));
renderer.end();
finish(canvas);
