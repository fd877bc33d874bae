// The page gets the composer under this name. pipeline/preview/preview.cpp puts it there.
declare const runtime: typeof import("../../pipeline/runtime/spritebake_look.js");
