// Diagnostics as Vite shows them: in its log, in a build's error and in the overlay.
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Logger } from "vite";

import type { Diagnostic, Report } from "../report.js";
import { isWithin, type Settings } from "./settings.js";

export const PLUGIN_NAME = "spritebake";
const MOST_SHOWN = 20;
const FRAME_WIDTH = 120;

/** An error in the shape that both Rollup and Vite's overlay take. */
export interface Fault {
  message: string;
  stack: string;
  plugin: string;
  id?: string;
  loc?: { file: string; line: number; column: number };
  frame?: string;
}

export function faultOf(cause: unknown): Fault {
  return { message: cause instanceof Error ? cause.message : String(cause), stack: "", plugin: PLUGIN_NAME };
}

export function unknownAtlas(name: string, names: string[], settings: Settings): Fault {
  const known = names.map((other) => JSON.stringify(other)).join(", ");
  const remedy = settings.names?.length ? 'the option "names" must list it' : "each is named after its file in rules/";
  return faultOf(`there is no atlas named ${JSON.stringify(name)}, only ${known}\n  note: ${remedy}`);
}

/** Formats a diagnostic as the command line prints it. */
function describe({ file, line, column, severity, message, note }: Diagnostic): string {
  const path = file && isWithin(file, ".") ? relative(".", file) || "." : file;
  const place = [path || PLUGIN_NAME, line, column].filter(Boolean).join(":");
  return stripVTControlCharacters(`${place}: ${severity}: ${message}${note && `\n  note: ${note}`}`);
}

function describeAll(diagnostics: Diagnostic[]): string {
  const lines = diagnostics.slice(0, MOST_SHOWN).map(describe);
  const more = diagnostics.length - lines.length;
  if (more > 0) lines.push(`and ${more} more; \`spritebake check --json\` lists all`);
  return lines.join("\n");
}

/** The lines around a place, with a caret under it. Empty if the file cannot be read. */
function codeFrame(file: string, line: number, column: number): string {
  let lines;
  try {
    lines = new TextDecoder().decode(readFileSync(file)).split(/\r?\n/);
  } catch {
    return "";
  }
  const left = column > FRAME_WIDTH ? column - FRAME_WIDTH / 2 : 0;
  let frame = "";
  for (let number = Math.max(1, line - 2); number <= Math.min(lines.length, line + 2); ++number) {
    const text = (lines[number - 1] ?? "").slice(left, left + FRAME_WIDTH).replace(/\p{Cc}/gu, " ");
    // The overlay trims the frame, so the numbers are padded on the right.
    frame += `${String(number).padEnd(5)} | ${text}\n`;
    if (number === line) frame += `${" ".repeat(5)} | ${"^".padStart(column - left)}\n`;
  }
  return frame;
}

function isFatal(diagnostic: Diagnostic, settings: Settings): boolean {
  return diagnostic.severity === "error" || (diagnostic.severity === "warning" && settings.strict === true);
}

/**
 * Why the bake failed, or undefined if it succeeded. The location comes from the first fatal diagnostic that has a
 * line, or else from the first that has a file.
 */
export function faultIn(report: Report, settings: Settings): Fault | undefined {
  if (report.result === "ok") return undefined;
  const fatal = report.diagnostics.filter((diagnostic) => isFatal(diagnostic, settings));
  const fault = faultOf(describeAll(fatal));
  const first = fatal.find(({ line }) => line > 0) ?? fatal.find(({ file }) => file);
  if (!first) return fault;
  const { line, column } = first;
  const file = resolve(first.file);
  if (line === 0) return { ...fault, id: file };
  return { ...fault, id: file, loc: { file, line, column }, frame: codeFrame(file, line, column) };
}

/** Logs the work that was done, and the warnings and notes that the report before it did not have. */
export function logReport(report: Report, before: Report | undefined, settings: Settings, logger: Logger): void {
  for (const [name, { sprites, files_written, orphaned }] of Object.entries(report.atlases)) {
    const work = orphaned ? "removed, since it has no rule" : `baked; ${sprites} sprite${sprites === 1 ? "" : "s"}`;
    if (orphaned || files_written > 0) logger.info(`[${PLUGIN_NAME}] ${stripVTControlCharacters(name)}: ${work}`);
  }
  const known = new Set(before?.diagnostics.map(describe));
  const fresh = report.diagnostics.filter(
    (diagnostic) => !(report.result === "error" && isFatal(diagnostic, settings)) && !known.has(describe(diagnostic)),
  );
  if (fresh.length > 0) logger.warn(describeAll(fresh));
}
