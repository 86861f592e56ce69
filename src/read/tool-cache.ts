import type { Report } from "../model/finding.js";
import type { SourceTool } from "../model/tool.js";

export interface ReadTools {
  tools: SourceTool[];
  reports: Report[];
}

/** What each marked file gave last time, so that a rebuild reads only the tools that an edit can reach. */
export class ToolCache {
  private readonly byFile = new Map<string, { dependencies: readonly unknown[]; result: ReadTools }>();

  /** `dependencies` is the cache key: options, syntax trees and import targets, compared by identity. */
  get(file: string, dependencies: readonly unknown[]): ReadTools | undefined {
    const entry = this.byFile.get(file);
    const isSame =
      entry?.dependencies.length === dependencies.length &&
      dependencies.every((one, at) => one === entry.dependencies[at]);
    return isSame ? entry.result : undefined;
  }

  set(file: string, dependencies: readonly unknown[], result: ReadTools): void {
    this.byFile.set(file, { dependencies, result });
  }
}
