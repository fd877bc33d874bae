// Follows the snippet of docs/engines/libgdx.md, and draws the job as the attachments of a Spine skeleton.
import { AtlasAttachmentLoader, Physics, SceneRenderer, Skeleton, SkeletonJson } from "@esotericsoftware/spine-webgl";

const named = job.sprites.map(({ name }) => atlas.findRegion(name));
const placed = [{ region: still, x: 16, y: 16 }, ...job.sprites.map(({ x, y }, i) => ({ region: named[i], x, y }))];
let [frame, elapsed] = [0, 0];
for (const { ms, x, y } of job.steps) {
  for (elapsed += ms; elapsed >= walk[frame].ms; frame = (frame + 1) % walk.length) elapsed -= walk[frame].ms;
  placed.push({ region: walk[frame].region, x, y });
}

// An attachment is placed by its centre, from the centre of the canvas, with y upward.
const attachment = ({ region: { originalWidth: width, originalHeight: height }, x, y }) => ({
  width, height, x: x + (width - canvas.width) / 2, y: (canvas.height - height) / 2 - y,
});
const loader = new AtlasAttachmentLoader({ findRegion: (number) => placed[number].region });
const skeleton = new Skeleton(new SkeletonJson(loader).readSkeletonData({
  bones: [{ name: "root" }],
  slots: placed.map((_, i) => ({ name: `${i}`, bone: "root", attachment: `${i}` })),
  skins: [{ name: "default", attachments: Object.fromEntries(placed.map((item, i) => [i, { [i]: attachment(item) }])) }],
}));
skeleton.updateWorldTransform(Physics.none);
const renderer = new SceneRenderer(canvas, context);
renderer.begin();
renderer.drawSkeleton(skeleton);
renderer.end();
finish(canvas, {
  sizes: named.map((region) => [region.originalWidth, region.originalHeight]),
  fields: named.map((region) => Object.fromEntries((region.names ?? []).map((key, i) => [key, region.values[i]]))),
});
