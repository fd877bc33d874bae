// Runs in the browser under `vite dev`. This file is served on its own, so it may import only types.
import type { ViteHotContext } from "vite/types/hot.d.ts";

import type { AtlasModule } from "../atlas.js";
import type { Patch, Update, Version } from "./updates.js";

type Listener = (next: AtlasModule) => void;

// Vite searches the source text for this exact property access, which appears once the cast is compiled away.
const hot = (import.meta as { hot?: ViteHotContext }).hot;

/** Applies a patch without modifying `before`. The result shares all unchanged parts with `before`. */
function patched(before: unknown, patch: Patch): unknown {
  if ("value" in patch) return patch.value;
  const old = before as Record<string, unknown>;
  return { ...old, ...Object.fromEntries(patch.members.map(([key, member]) => [key, patched(old[key], member)])) };
}

/** Returns the atlas's module, and keeps it up to date. `assign` gets each new version before the subscribers do. */
export function follow({ name, revision }: Version, first: AtlasModule, assign: Listener): AtlasModule {
  const subscriptions = new Set<{ listener: Listener; seen: AtlasModule }>();
  const tell = () => {
    for (const subscription of subscriptions) {
      if (subscription.seen === current) continue;
      subscription.seen = current;
      try {
        subscription.listener(current);
      } catch (error) {
        reportError(error);
      }
    }
  };
  const withSubscribe = (atlas: AtlasModule) => {
    const seen: AtlasModule = {
      ...atlas,
      subscribe(listener) {
        const subscription = { listener, seen };
        subscriptions.add(subscription);
        // A loader subscribes once its pages have arrived, and there may have been a save since it started.
        queueMicrotask(tell);
        return () => void subscriptions.delete(subscription);
      },
    };
    return seen;
  };
  let current = withSubscribe(first);

  hot?.on("spritebake:update", (update: Update) => {
    if (update.name !== name || update.revision <= revision) return;
    if (update.from !== revision) return hot.send("spritebake:has", { name, revision });
    revision = update.revision;
    current = withSubscribe(patched(current, update.patch) as AtlasModule);
    assign(current);
    tell();
  });
  // An update may have been sent while the module was on its way here.
  hot?.send("spritebake:has", { name, revision });
  return current;
}

// We close the error overlay ourselves. Vite closes it only on a module update, and the first such update reloads the
// page.
if (typeof document !== "undefined") {
  hot?.on("spritebake:mended", () => {
    for (const overlay of document.querySelectorAll<HTMLElement & { close(): void }>("vite-error-overlay")) {
      if (overlay.shadowRoot?.querySelector(".plugin")?.textContent?.includes("spritebake")) overlay.close();
    }
  });
  hot?.send("spritebake:hello");
}
