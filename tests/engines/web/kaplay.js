// Plays the animation `walk` once, and draws each frame that it showed beside the last.
import kaplay from "kaplay";

// Every tick takes a quarter of a second on this clock, however fast the machine is. Kaplay moves on one frame a tick.
const requestTick = requestAnimationFrame;
let now = 0;
window.requestAnimationFrame = (tick) => requestTick(() => tick((now += 250)));

const canvas = document.querySelector("canvas");
const k = kaplay({ canvas, width: 64, height: 16, global: false, background: [0, 0, 0, 0], pixelDensity: 1 });
k.loadAseprite("a", "a/page-0.png", "a/a.json");
k.onLoad(() => {
  const walker = k.add([k.sprite("a"), k.pos(-100, 0)]);
  walker.play("walk", { loop: false });
  // The first tick comes before the first drawing.
  const frames = [walker.frame];
  k.onDraw(() => {
    if (frames.at(-1) !== walker.frame) frames.push(walker.frame);
    frames.forEach((frame, index) => k.drawSprite({ sprite: "a", frame, pos: k.vec2(20 * index, 0) }));
    if (!walker.getCurAnim()) queueMicrotask(() => finish(canvas, { frames }));
  });
});
