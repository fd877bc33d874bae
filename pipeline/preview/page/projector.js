// The clock that the grids and the wardrobe play their animations by.
"use strict";

/** Plays animations on one clock, and owns the switch that stops them. */
class Projector {
  /** @type {(() => void)[]} */
  #reels = [];
  #request = 0;
  #time = 0;
  #state;

  /** @param {{playing: boolean}} state */
  constructor(state) {
    this.#state = state;
    state.playing ??= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.control = toggleControl("Animate", "a", state, "playing", () => this.#schedule());
  }

  /**
   * @param {HTMLCanvasElement} canvas @param {Frame[]} frames
   * @param {(pen: CanvasRenderingContext2D, frame: number) => void} draw
   */
  play(canvas, frames, draw, repeat = 0) {
    const pen = penOf(canvas);
    let shown = -1;
    const reel = () => {
      const frame = frameIndexAt(frames, this.#time, repeat);
      if (frame === shown) return;
      shown = frame;
      pen.clearRect(0, 0, canvas.width, canvas.height);
      draw(pen, frame);
    };
    reel();
    if (frames.length < 2) return;
    this.#reels.push(reel);
    this.control.hidden = false;
    this.#schedule();
  }

  clear() {
    this.#reels = [];
    this.control.hidden = true;
    this.#schedule();
  }

  #schedule() {
    cancelAnimationFrame(this.#request);
    if (!this.#state.playing || this.#reels.length === 0) return;
    this.#request = requestAnimationFrame((time) => {
      this.#time = time;
      for (const reel of this.#reels) reel();
      this.#schedule();
    });
  }
}
