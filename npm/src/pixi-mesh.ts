// A sprite that PixiJS draws by its mesh.
import { Mesh, MeshGeometry, Texture } from "pixi.js";

import type { Manifest } from "./atlas.js";
import { checkSprite, frameAt, trianglesOf } from "./meshes.js";
import type { Shown } from "./meshes.js";

/** The parts of the atlas's current version that a mesh needs. */
export interface MeshSource {
  manifest: Manifest;
  /** The texture of each whole page, and whether its rows are stored from the bottom. */
  pages: { texture: Texture; flipped: boolean }[];
}

/** A sprite drawn by its mesh. Its origin is the sprite's pivot, or else its top left. Atlas.mesh makes one. */
export class AtlasMesh<SpriteName extends string = string, AnimationName extends string = string> extends Mesh {
  readonly #source: () => MeshSource;
  #shown: Shown = { sprite: "" };

  constructor(source: () => MeshSource, sprite: SpriteName) {
    super({ geometry: new MeshGeometry({}), texture: Texture.EMPTY });
    const { geometry } = this;
    geometry.batchMode = "batch";
    this.once("destroyed", () => geometry.destroy());
    this.#source = source;
    this.sprite = sprite;
  }

  get sprite(): SpriteName {
    return this.#shown.sprite as SpriteName;
  }

  set sprite(name: SpriteName) {
    checkSprite(this.#source().manifest, name);
    this.#show({ sprite: name });
  }

  /** Shows the frame that an animation has after this many milliseconds. */
  showFrame(animation: AnimationName, ms: number): void {
    this.#show(frameAt(this.#source().manifest, animation, ms));
  }

  /** Reloads the sprite's current mesh and page. The atlas calls this after a save. */
  reload(): void {
    const { manifest, pages } = this.#source();
    const { page, vertices, indices } = trianglesOf(manifest, this.#shown);
    const { texture = Texture.EMPTY, flipped = false } = pages[page ?? -1] ?? {};
    // PixiJS needs a triangle, so a blank sprite gets one with no area.
    const corners = vertices.length > 0 ? vertices : [{ x: 0, y: 0, u: 0, v: 0 }];
    this.texture = texture;
    this.geometry.positions = new Float32Array(corners.flatMap(({ x, y }) => [x, y]));
    this.geometry.uvs = new Float32Array(corners.flatMap(({ u, v }) => [u, flipped ? 1 - v : v]));
    this.geometry.indices = new Uint32Array(indices.length > 0 ? indices : [0, 0, 0]);
  }

  #show(shown: Shown): void {
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.reload();
  }
}
