// Draws the sheet of pairs.py, loading each atlas as docs/engines/pixi.md says.
import { Application, Assets, Sprite, extensions, loadDDS, loadKTX } from "pixi.js";

extensions.add(loadKTX, loadDDS);
const app = new Application();
await app.init({ canvas: document.querySelector("canvas"), width: job.width, height: job.height, backgroundAlpha: 0, autoStart: false });
for (const [row, { name, premultiply }] of job.pairs.entries()) {
  const textureOptions = { alphaMode: premultiply ? "premultiplied-alpha" : "premultiply-alpha-on-upload" };
  const sheet = await Assets.load({ src: `${name}/pixi.json`, data: { textureOptions, cachePrefix: name } });
  job.sprites.forEach((sprite, column) => {
    app.stage.addChild(new Sprite({ texture: sheet.textures[sprite], x: column * job.cell, y: row * job.cell, scale: job.zoom }));
  });
}
app.render();
finish(app.canvas);
