// Shows one sprite of the atlas. After each frame that has new art, it tells the server a pixel of the screen.
import { Application, Sprite, UPDATE_PRIORITY } from "pixi.js";
import { loadAtlas } from "spritebake/pixi";
import art from "spritebake:art";

const query = new URLSearchParams(location.search);
const app = new Application();
await app.init({ width: 128, height: 128, preference: "webgl" });
document.body.append(app.canvas);

let isNew = true;
const atlas = await loadAtlas(app, art, { filter: "nearest", onUpdate: () => (isNew = true) });
// The pixel that the saves repaint lies in the canvas's top left corner.
const texture = atlas.texture(query.get("sprite"));
app.stage.addChild(new Sprite({ texture, anchor: 0, x: -query.get("x"), y: -query.get("y") }));

app.ticker.add(() => {
  if (!isNew) return;
  isNew = false;
  const { gl } = app.renderer;
  const pixel = new Uint8Array(4);
  gl.readPixels(0, app.canvas.height - 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  import.meta.hot.send("benchmark:shown", pixel.join(" "));
}, undefined, UPDATE_PRIORITY.UTILITY);
