// The types of what `bake --json` and `watch --json` print, after report.schema.json.

export interface Diagnostic {
  /** Empty if no file is at fault. */
  file: string;
  /** The line and the column count from 1, and are 0 if there is none. */
  line: number;
  column: number;
  severity: "error" | "warning" | "note";
  message: string;
  /** The remedy. It may be empty. */
  note: string;
}

export interface AtlasReport {
  /** Whether the atlas had an error, or a warning under `strict`. A failed atlas keeps its previous output. */
  failed: boolean;
  /** The atlas's rule is gone, so its output was removed. */
  orphaned?: true;
  sprites: number;
  pages: number;
  /** The number of sprites whose recipe had no cached result. */
  invalidated: number;
  /** Jobs that an interrupted bake left pending. */
  resumed: number;
  /** The number of pages that were encoded because they were not cached. */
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
  /** The report of each atlas, by name. */
  atlases: Record<string, AtlasReport>;
}
