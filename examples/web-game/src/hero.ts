// The player's figure: a look that is composed while the game runs, with a sword in its hand.
import { BufferImageSource, Container, Rectangle, Sprite, Texture } from "pixi.js";
import type { Manifest } from "spritebake/atlas";
import { compose, directionsOf } from "spritebake/runtime";
import type { Look, Picture } from "spritebake/runtime";

export type Facing = "north" | "south" | "east" | "west";
const MOVES = ["stand", "walk"] as const;
export type Move = (typeof MOVES)[number];

export class Hero extends Container {
  readonly #body = new Sprite({ anchor: { x: 0.5, y: 1 } });
  readonly #sword: Sprite;
  #manifest: Manifest | undefined;
  /** By MOVE/DIRECTION. */
  #frames = new Map<string, Texture[]>();
  #sheets: BufferImageSource[] = [];

  /** The sword's anchor is its grip. */
  constructor(sword: Sprite) {
    super({ sortableChildren: true });
    this.#sword = sword;
    this.addChild(this.#body, sword);
  }

  /** Composes every frame of a look. That is quick enough to do on each change of a colour. */
  dress(manifest: Manifest, look: Look, sheets: (file: string) => Picture | undefined): void {
    const { cell, moves } = manifest.characters!.bodies[look.body];
    for (const sheet of this.#sheets) sheet.unload();
    this.#manifest = manifest;
    this.#sheets = MOVES.map((move) => {
      const { width, height, data } = compose(manifest, look, sheets, move);
      const resource = new Uint8Array(data.buffer);
      const source = new BufferImageSource({ resource, width, height, format: "rgba8unorm", scaleMode: "nearest" });
      directionsOf(manifest).forEach((direction, row) => {
        const frames = Array.from({ length: moves![move].frames[direction] }, (_, column) =>
          new Texture({ source, frame: new Rectangle(column * cell, row * cell, cell, cell) }));
        this.#frames.set(`${move}/${direction}`, frames);
      });
      return source;
    });
  }

  /** Shows the frame that the move has after `ms`. */
  show(move: Move, facing: Facing, ms: number): void {
    const frames = this.#frames.get(`${move}/${facing}`);
    if (!frames || !this.#manifest) return;
    const frameMs = this.#manifest.characters!.moves!.find(({ name }) => name === move)!.frame_ms;
    const number = Math.floor(ms / frameMs) % frames.length;
    this.#body.texture = frames[number];

    // The rule gives the baked knight a point for his hand in each frame. Every look of that body has its hand there.
    const { points, size } = this.#manifest.sprites[`knight/${move}/${facing}/${number}`];
    const [x, y] = points!.hand;
    this.#sword.position.set(x - size[0] / 2, y - size[1]);
    this.#sword.scale.x = facing === "west" || facing === "south" ? -1 : 1;
    this.#sword.zIndex = facing === "north" ? -1 : 1;
  }
}
