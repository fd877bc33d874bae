// Prints the median microseconds in which the JavaScript composer draws all frames of a look, in all its moves.
//
//   node compose.mjs RUNTIME MANIFEST SHEETS
//
// SHEETS is a JSON file that gives each sheet's width, height and bytes in base 64.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { compose } = await import(pathToFileURL(process.argv[2]));
const [manifest, encoded] = process.argv.slice(3).map((file) => JSON.parse(readFileSync(file, "utf8")));
const sheets = new Map(Object.entries(encoded).map(([file, [width, height, data]]) =>
  [file, { width, height, data: new Uint8ClampedArray(Buffer.from(data, "base64")) }]));
const { looks, moves = [{}] } = manifest.characters;

const times = [];
for (let round = 0; round < 100; round++) {
  for (const look of Object.values(looks)) {
    const start = performance.now();
    for (const { name } of moves) compose(manifest, look, (file) => sheets.get(file), name);
    times.push(performance.now() - start);
  }
}
console.log(Math.round(1000 * times.sort((a, b) => a - b)[times.length >> 1]));
