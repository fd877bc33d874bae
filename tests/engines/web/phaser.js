// Follows the snippet of docs/engines/phaser.md, and draws the job with what it loaded.
function drawJob(scene) {
  const walk = scene.children.list.find((child) => child instanceof Phaser.GameObjects.Sprite).setVisible(false);
  walk.anims.restart();
  const place = (image) => (image.frame.customPivot ? image : image.setOrigin(0));
  for (const { name, x, y, stretch } of job.sprites) {
    place(stretch ? scene.add.nineslice(x, y, "units", name, stretch.width, stretch.height) : scene.add.image(x, y, "units", name));
  }
  for (const { ms, x, y } of job.steps) {
    walk.anims.update(0, ms);
    place(scene.add.image(x, y, "units", walk.frame.name));
  }
  const frames = job.sprites.map(({ name }) => scene.textures.getFrame("units", name));
  game.events.once("postrender", () => finish(game.canvas, { sizes: frames.map((frame) => [frame.realWidth, frame.realHeight]) }));
}

game.events.on("prestep", function whenCreated() {
  const [scene] = game.scene.getScenes(true);
  if (!scene) return;
  game.events.off("prestep", whenCreated);
  drawJob(scene);
});
