// Prints the server's address, and each pixel that the game reports.
import spritebake from "spritebake/vite";

const reporter = {
  name: "benchmark",
  configureServer({ httpServer, ws }) {
    httpServer.on("listening", () => console.log(`http://127.0.0.1:${httpServer.address().port}/`));
    ws.on("benchmark:shown", (pixel) => console.log(`shown ${pixel}`));
  },
};

export default { plugins: [spritebake(), reporter], logLevel: "error", server: { host: "127.0.0.1" } };
