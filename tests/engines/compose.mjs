// Does the jobs of run_time.py with the JavaScript composer, which the test has copied beside this file.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { compose, recolor } from "./spritebake_look.mjs";

const json = (file) => JSON.parse(readFileSync(file, "utf8"));
const pictures = new Map();
function picture(file) {
  if (!pictures.has(file)) {
    const raw = readFileSync(`${file}.raw`);
    pictures.set(file, { width: raw.readInt32LE(0), height: raw.readInt32LE(4), data: raw.subarray(8) });
  }
  return pictures.get(file);
}

mkdirSync("results");
json("jobs.json").forEach(({ atlas, look, move }, number) => {
  try {
    const sheets = (file) => picture(`out/${atlas}/${file}`);
    const sheet = compose(json(`out/${atlas}/manifest.json`), look, sheets, move || undefined);
    writeFileSync(`results/${number}`, sheet.data);
  } catch (error) {
    writeFileSync(`results/${number}`, error.message);
  }
});
for (const [name, variant] of Object.entries(json("out/flag/manifest.json").variants))
  writeFileSync(`results/${name}`, recolor(picture("out/flag/page-0.png"), variant).data);
