// Follows the snippet of docs/engines/pixi.md, and draws the job with what it loaded.
import { NineSliceSprite } from "pixi.js";

walk.autoUpdate = false;
walk.visible = false;
walk.gotoAndPlay(0);
for (const { name, x, y, stretch } of job.sprites) {
  const texture = textures[name];
  app.stage.addChild(stretch ? new NineSliceSprite({ texture, x, y, ...stretch }) : new Sprite({ texture, x, y }));
}
for (const { ms, x, y } of job.steps) {
  walk.update({ deltaTime: (ms * 60) / 1000 });
  app.stage.addChild(new Sprite({ texture: walk.texture, x, y }));
}
app.stage.scale = job.scale;
app.render();
finish(app.canvas, { sizes: job.sprites.map(({ name }) => [textures[name].width * job.scale, textures[name].height * job.scale]) });
