// Draws the sheet of pairs.py, loading each atlas as docs/engines/phaser.md says.
import * as Phaser from "phaser";

class Sheet extends Phaser.Scene {
  preload() {
    for (const { name, image } of job.pairs) {
      const kind = { bc7: "BPTC", astc: "ASTC" }[image.format];
      if (kind) this.load.texture(name, { [kind]: { type: "KTX", multiAtlasURL: `${name}/phaser.json`, multiPath: name } });
      else this.load.multiatlas(name, `${name}/phaser.json`, name);
    }
  }

  create() {
    for (const { name } of job.pairs) this.textures.get(name).setWrap(Phaser.Textures.WrapMode.CLAMP_TO_EDGE);
    job.pairs.forEach(({ name }, row) => job.sprites.forEach((sprite, column) => {
      this.add.image(column * job.cell, row * job.cell, name, sprite).setOrigin(0).setScale(job.zoom);
    }));
    this.game.events.once("postrender", () => finish(this.game.canvas));
  }
}

new Phaser.Game({ width: job.width, height: job.height, transparent: true, antialiasGL: false, scene: Sheet });
