// The types of what `bake --json` and `watch --json` print, after report.schema.json.

export interface Diagnostic {
  /** Empty if no file is at fault. */
  file: string;
  /** From 1, or 0 if there is none. */
  line: number;
  column: number;
  severity: "error" | "warning" | "note";
  message: string;
  /** The remedy. It may be empty. */
  note: string;
}

export interface AtlasReport {
  /** Whether it had an error, or a warning under `strict`. It then keeps its previous output. */
  failed: boolean;
  /** Its rule is gone, so its output was removed. */
  orphaned?: true;
  sprites: number;
  pages: number;
  /** Sprites with no result of the same recipe on record. */
  invalidated: number;
  /** Jobs that an interrupted bake left pending. */
  resumed: number;
  /** Pages that were not on record. */
  pages_encoded: number;
  files_decoded: number;
  /** Heavy jobs, such as extracting a character's item. */
  jobs_run: number;
  /** Cache entries that failed their checksum. */
  cache_damaged: number;
  files_written: number;
  files_removed: number;
  reasons: string[];
}

export interface Report {
  result: "ok" | "error";
  diagnostics: Diagnostic[];
  /** By name. */
  atlases: Record<string, AtlasReport>;
}
