// `vite dev`: the hooks that serve the atlases' modules and files.
import { readFile } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { unescape } from "node:querystring";
import type { Connect, Plugin, ResolvedConfig, ViteDevServer } from "vite";

import { PLUGIN_NAME } from "./messages.js";
import { expression, fixedCode, loaded, nameOf, resolveImport } from "./modules.js";
import { Session } from "./session.js";
import { isWithin, settingsFor, type PluginOptions, type Settings } from "./settings.js";

/** The URL of client.ts, relative to Vite's base. */
const CLIENT = "/@spritebake-client";
const PICTURE = /\.(png|webp|jpe?g|gif|bmp|tga|ase|aseprite|ps[db]|ora|kra|ktx|dds)$/i;
const CONTENT_TYPES = new Map([[".png", "image/png"], [".webp", "image/webp"], [".ktx", "image/ktx"]]);

/**
 * Whether Vite's watcher can ignore a path. The baker watches the thousands of pictures itself. Other files stay
 * watched, since a game may import an export. `public` stays watched too, because Vite keeps a list of its files.
 */
function isIgnored(path: string, settings: Settings, publicDir: string): boolean {
  if (isWithin(path, settings.cache)) return true;
  if (!PICTURE.test(path) || (publicDir !== "" && isWithin(path, publicDir))) return false;
  return isWithin(path, settings.out) || isWithin(path, join(settings.project, "art_src"));
}

/** Serves atlas files from the session's memory. A URL is never turned into a path on the disk. */
function serveFiles(session: Session, { config }: ViteDevServer): Connect.NextHandleFunction {
  return (request, response, next) => {
    // By now Vite has taken the base off `url`, or replaced it with index.html.
    const [address = ""] = (request.originalUrl ?? "").split("?");
    if (!address.startsWith(session.prefix) || !["GET", "HEAD"].includes(request.method ?? "")) return next();
    const [digest = "", ...parts] = address.slice(session.prefix.length).split("/");
    const path = unescape(parts.join("/"));
    const bytes = session.file(path, digest);
    if (!bytes) return void response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": CONTENT_TYPES.get(extname(path)) ?? "application/octet-stream",
      "Content-Length": bytes.length,
      "Cache-Control": "max-age=31536000, immutable",
      ...config.server.headers,
    });
    response.end(bytes);
  };
}

export function devPlugin(options: PluginOptions): Plugin {
  // A restart makes the new server before it closes the old one, and both may use this plug-in.
  const sessions = new WeakMap<ResolvedConfig, Session>();
  return {
    name: PLUGIN_NAME,
    apply: "serve",
    enforce: "pre",

    config({ root = ".", publicDir = "public", server }) {
      if (server?.watch === null) return undefined;
      const settings = settingsFor(options, resolve(root));
      const publicFolder = publicDir ? resolve(root, publicDir) : "";
      return { server: { watch: { ignored: [(path: string) => isIgnored(path, settings, publicFolder)] } } };
    },

    configureServer(server) {
      const settings = settingsFor(options, server.config.root);
      const session = new Session(server, settings);
      sessions.set(server.config, session);
      const rules = join(settings.project, "rules");
      server.watcher.add(rules).on("all", (_, path) => isWithin(path, rules) && session.hearOfRules());
      server.httpServer?.once("close", () => void session.stop());
      // Added after Vite's own middleware, which checks the request's host and origin.
      return () => void server.middlewares.use(serveFiles(session, server));
    },

    buildStart() {
      sessions.get(this.environment.getTopLevelConfig())?.start();
    },

    async closeBundle() {
      await sessions.get(this.environment.getTopLevelConfig())?.stop();
    },

    // Every page can show the overlay, so every page needs the code that clears it.
    transformIndexHtml: {
      order: "pre",
      handler: () => [{ tag: "script", attrs: { type: "module", src: CLIENT } }],
    },

    resolveId: (source) => (source === CLIENT ? CLIENT : resolveImport(source)),

    async load(id) {
      if (id === CLIENT) return readFile(new URL("client.js", import.meta.url), "utf8");
      const name = nameOf(id);
      const session = sessions.get(this.environment.getTopLevelConfig());
      if (name === undefined || !session) return undefined;
      const live = await session.import(name);
      if ("message" in live) return this.error({ ...live });
      if (this.environment.config.consumer === "server") return loaded(fixedCode(live.atlas));
      const version = expression({ name, revision: live.revision });
      return loaded(
        [
          `import { follow } from "${CLIENT}";`,
          `let atlas = follow(${version}, ${expression(live.atlas)}, (next) => { atlas = next; });`,
          "export { atlas as default };",
          "if (import.meta.hot) import.meta.hot.accept();",
        ].join("\n"),
      );
    },
  };
}
