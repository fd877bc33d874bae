// Gives PixiJS and Phaser one face for test_loaders.py. `start` makes `game`, with one atlas loaded.
import * as Phaser from "phaser";
import { Application, BitmapText, NineSliceSprite, Sprite } from "pixi.js";
import { addRecolorFilter, loadAtlas as loadIntoPhaser } from "spritebake/phaser";
import { loadAtlas as loadIntoPixi, recolorFilter } from "spritebake/pixi";

import * as modules from "./atlases.js";

const [width, height] = [320, 240];

// An engine only warns about a missing frame and draws another, so a warning fails the test.
window.complaints = [];
console.warn = console.error = (...words) => complaints.push(words.join(" "));

// Notes each page that is fetched. While `window.gate` is a promise, pages wait for it.
window.fetched = [];
const realFetch = fetch;
window.fetch = async (url) => {
  fetched.push(url.split("/").slice(3).join("/"));
  const [response] = await Promise.all([realFetch(url), window.gate]);
  return response;
};

// Counts the textures on the graphics card, and can hide its compressed formats.
window.textureCount = 0;
for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  const { createTexture, deleteTexture, getExtension } = prototype;
  prototype.createTexture = function () {
    textureCount += this.canvas.isConnected;
    return createTexture.call(this);
  };
  prototype.deleteTexture = function (texture) {
    textureCount -= this.canvas.isConnected;
    return deleteTexture.call(this, texture);
  };
  prototype.getExtension = function (name) {
    return window.lacking?.some((word) => name.includes(word)) ? null : getExtension.call(this, name);
  };
}

async function startPixi(module, options, { zoom, renderer = "webgl" }) {
  const app = new Application();
  const canvas = document.body.appendChild(document.createElement("canvas"));
  await app.init({
    canvas, width: width / zoom, height: height / zoom, resolution: zoom, backgroundAlpha: 0, autoStart: false,
    preference: renderer,
  });
  let atlas;
  window.endGame = () => {
    atlas?.destroy();
    app.destroy(true, { children: true });
  };
  atlas = await loadIntoPixi(app, module, options);
  const playing = [];
  return {
    atlas,
    add({ name, x, y, stretch }) {
      const texture = atlas.texture(name);
      app.stage.addChild(stretch ? new NineSliceSprite({ texture, x, y, ...stretch }) : new Sprite({ texture, x, y }));
    },
    play: ({ name, x, y }) => void playing.push(app.stage.addChild(atlas.animation(name, { x, y, autoUpdate: false }))),
    step: (ms) => playing.forEach((sprite) => sprite.update({ deltaTime: (ms * 60) / 1000 })),
    clear: () => app.stage.removeChildren().forEach((child) => child.destroy()),
    mesh({ name, zoom, animation, ms }) {
      const mesh = app.stage.addChild(atlas.mesh(name));
      mesh.scale.set(zoom);
      if (animation) mesh.showFrame(animation, ms);
    },
    write({ font, text, size }) {
      const style = { fontFamily: atlas.font(font), fontSize: size, fill: "white" };
      app.stage.addChild(new BitmapText({ text, style, x: 8, y: 8 }));
    },
    recolored({ name, variant }) {
      const filters = [recolorFilter(atlas.manifest.variants[variant])];
      app.stage.addChild(new Sprite({ texture: atlas.texture(name), x: 8, y: 8, filters }));
    },
    sizes: () => app.stage.children.map((child) => [child.width, child.height]),
    free() {
      app.stage.removeChildren();
      atlas.destroy();
    },
    picture() {
      app.render();
      return canvas.toDataURL();
    },
  };
}

async function startPhaser(module, options, { zoom, renderer = "webgl", late }) {
  let atlas, game;
  const load = (scene) => {
    scene.cameras.main.setOrigin(0).setZoom(zoom);
    atlas = loadIntoPhaser(scene, "units", module, options);
  };
  const scene = await new Promise((resolve) => {
    const scene = {
      preload() {
        if (!late) load(this);
      },
      create() {
        resolve(this);
      },
    };
    const type = renderer === "canvas" ? Phaser.CANVAS : Phaser.WEBGL;
    game = new Phaser.Game({ type, width, height, transparent: true, banner: false, audio: { noAudio: true }, scene });
  });
  window.endGame = () => new Promise((resolve) => {
    game.events.once("destroy", resolve);
    game.destroy(true);
  });
  if (late) load(scene);
  if (late) await atlas.ready;
  else if (!scene.textures.exists("units")) throw new Error("the scene was created before its atlas was there");
  const place = (object) => (object.frame.customPivot ? object : object.setOrigin(0));
  const playing = [];
  return {
    atlas,
    hasNormalMap(name) {
      const { texture, sourceIndex, source } = scene.textures.getFrame("units", name);
      return texture.dataSource[sourceIndex].width === source.width && texture.dataSource[sourceIndex] !== source;
    },
    add({ name, x, y, stretch }) {
      const what = [x, y, ...atlas.frame(name)];
      place(stretch ? scene.add.nineslice(...what, stretch.width, stretch.height) : scene.add.image(...what));
    },
    play({ name, x, y }) {
      // Phaser does not advance an inactive sprite by itself.
      playing.push(place(scene.add.sprite(x, y).setActive(false).play(atlas.animation(name))));
    },
    step: (ms) => playing.forEach((sprite) => sprite.anims.update(0, ms)),
    clear: () => scene.children.removeAll(true),
    mesh({ name, zoom, animation, ms }) {
      const mesh = atlas.mesh(scene, 0, 0, name).setScale(zoom);
      if (animation) mesh.showFrame(animation, ms);
    },
    write: ({ font, text, size }) => void scene.add.bitmapText(8, 8, atlas.font(font), text, size),
    recolored({ name, variant }) {
      addRecolorFilter(place(scene.add.image(8, 8, ...atlas.frame(name))), atlas.manifest.variants[variant]);
    },
    sizes: () => scene.children.list.map((child) => [child.width, child.height]),
    free() {
      scene.children.shutdown();
      scene.textures.remove("units");
      if (scene.anims.exists("units/walk")) throw new Error("an animation outlived its texture");
    },
    picture: () => new Promise((resolve) => game.events.once("postrender", () => resolve(game.canvas.toDataURL()))),
  };
}

window.start = async (engine, name, options, { lacking, ...setting }) => {
  Object.assign(window, { lacking, fetched: [], updates: 0 });
  const module = modules[name] ?? window[name];
  const all = { filter: "nearest", onUpdate: () => window.updates++, ...options };
  window.game = await { pixi: startPixi, phaser: startPhaser }[engine](module, all, { zoom: 1, ...setting });
};
window.modules = modules;
