import type { Report } from "../model/finding.js";
import type { SourceTool } from "../model/tool.js";

export interface ReadTools {
  tools: SourceTool[];
  reports: Report[];
}

/** What each marked file gave last time, so that a rebuild reads only the tools that an edit can reach. */
export class EarlierReads {
  private readonly byFile = new Map<string, { grounds: readonly unknown[]; result: ReadTools }>();

  /** `grounds` is all that the result depends on. Syntax trees count as equal only if they are the same object. */
  find(file: string, grounds: readonly unknown[]): ReadTools | undefined {
    const earlier = this.byFile.get(file);
    const holds =
      earlier?.grounds.length === grounds.length && grounds.every((ground, at) => ground === earlier.grounds[at]);
    return holds ? earlier.result : undefined;
  }

  keep(file: string, grounds: readonly unknown[], result: ReadTools): void {
    this.byFile.set(file, { grounds, result });
  }
}
