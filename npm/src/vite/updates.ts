// The messages between the dev server and its browser pages.

/** A whole new value, or changes to the members of an object that keeps its keys. */
export type Patch = { value: unknown } | { members: [key: string, patch: Patch][] };

/** The version of an atlas that a page has. The server numbers the revisions. */
export interface Version {
  name: string;
  revision: number;
}

export interface Update extends Version {
  /** The revision that `patch` applies to. */
  from: number;
  patch: Patch;
}

declare module "vite/types/customEvent.d.ts" {
  interface CustomEventMap {
    /** Sent by a page. The server replies with an update if the page is out of date. */
    "spritebake:has": Version;
    "spritebake:update": Update;
    /** Sent by a page. The server replies with "spritebake:mended" if there is no current error. */
    "spritebake:hello": undefined;
    "spritebake:mended": undefined;
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The patch that turns one JSON value into another, or undefined if they are equal. */
export function patchBetween(before: unknown, value: unknown): Patch | undefined {
  if (before === value) return undefined;
  if (Array.isArray(before) && Array.isArray(value)) {
    const isEqual = before.length === value.length && value.every((item, i) => !patchBetween(before[i], item));
    return isEqual ? undefined : { value };
  }
  if (!isObject(before) || !isObject(value)) return { value };
  const keys = Object.keys(value);
  const oldKeys = Object.keys(before);
  if (keys.length !== oldKeys.length || keys.some((key, i) => key !== oldKeys[i])) return { value };
  const members: [string, Patch][] = [];
  for (const key of keys) {
    const patch = patchBetween(before[key], value[key]);
    if (patch) members.push([key, patch]);
  }
  return members.length > 0 ? { members } : undefined;
}
