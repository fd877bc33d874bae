// Packs art_src/ into out/ with free-tex-packer-core, which has no command of its own. The argument is its folder.
const fs = require("fs");
const {packAsync} = require(process.argv[2]);

const images = fs.readFileSync("files.txt", "utf8").split("\n")
  .map((path) => ({path, contents: fs.readFileSync(`art_src/${path}`)}));
// Its padding is on each side of a sprite, so 1 would make gaps of 2. With none it has the easier job.
const options = {textureName: "page", width: 2048, height: 2048, padding: 0, allowRotation: false, allowTrim: true,
  detectIdentical: true, exporter: "JsonHash"};
packAsync(images, options).then((files) => {
  fs.mkdirSync("out", {recursive: true});
  for (const {name, buffer} of files) fs.writeFileSync(`out/${name}`, buffer);
});
