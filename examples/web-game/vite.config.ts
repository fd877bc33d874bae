import spritebake from "spritebake/vite";
import { defineConfig } from "vite";

export default defineConfig({
  // This game borrows the repository's rules/ and art_src/. With its own beside this file, `spritebake()` is enough.
  plugins: [spritebake({ project: "../..", names: ["flags", "heroes", "props", "slimes"] })],
});
