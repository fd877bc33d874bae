// Where the player wants to go: by the arrow keys or WASD, or by a click or touch on the canvas.
import { Point } from "pixi.js";

const KEYS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1],
};

/** Returns a function that gives the place to walk to from `from`, if there is one. */
export function listen(canvas: HTMLCanvasElement): (from: Point) => Point | undefined {
  const held = new Set<string>();
  let clicked: Point | undefined;

  addEventListener("keydown", (event) => {
    if (!(event.code in KEYS)) return;
    event.preventDefault();
    held.add(event.code);
    clicked = undefined;
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  canvas.addEventListener("pointerdown", (event) => {
    const zoom = canvas.clientWidth / canvas.width;
    clicked = new Point(event.offsetX / zoom, event.offsetY / zoom);
  });

  return (from) => {
    if (held.size === 0) return clicked;
    const goal = from.clone();
    for (const code of held) goal.set(goal.x + 100 * KEYS[code][0], goal.y + 100 * KEYS[code][1]);
    return goal;
  };
}
