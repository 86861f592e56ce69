import { passes } from "../model/verdict.js";
import type { ReadResult } from "../read/options.js";
import type { Reader } from "../read/reader.js";
import { type CacheEntry, loadEntry, planKey, saveEntry, stillCurrent } from "./cache.js";
import type { Checked } from "./check.js";
import type { Plan } from "./plan.js";

export interface Analysis extends Checked, ReadResult {
  /** Whether the sources were read from the cache, without the compiler. */
  cached: boolean;
}

/** The steps that `gen` adds to an analysis. A plan that has a module needs them. */
interface GenerateSteps {
  renderModule(read: ReadResult, file: string): Promise<string>;
  /** May write the outputs, so that the cache describes the disk as it is afterwards. */
  beforeCaching(analysis: Analysis): void;
}

/** Goes from a plan to checked tools and findings, and writes no output. Keep one to spare it loading the cache. */
export class Analyser {
  private reader: Reader | undefined;
  private last: { options: string; entry: CacheEntry } | undefined;

  constructor(private readonly onProgress?: (step: string) => void) {}

  async analyse(plan: Plan, steps?: GenerateSteps): Promise<Analysis> {
    const options = JSON.stringify(plan.read);
    const earlier = this.last?.options === options ? this.last.entry : plan.cache ? loadEntry(plan) : undefined;
    const current = earlier && stillCurrent(earlier.read);
    const entry = current && earlier;
    const read = current ?? (await this.read(plan, earlier?.read));
    const key = planKey(plan);
    const checked = entry?.checked[key] ?? (await this.check(read, plan, steps));
    const analysis = { ...read, ...checked, cached: entry !== undefined };
    const listingsBefore = read.inputs.listings;
    steps?.beforeCaching(analysis);
    const isNew = checked !== entry?.checked[key] || read.inputs.listings !== listingsBefore;
    const next = { read, checked: { ...entry?.checked, [key]: checked } };
    this.last = read.isTransient ? undefined : { options, entry: next };
    if (plan.cache && isNew && !read.isTransient) saveEntry(plan, next);
    return analysis;
  }

  private async read(plan: Plan, earlier: ReadResult | undefined): Promise<ReadResult> {
    this.onProgress?.("loading the compiler");
    this.reader ??= new (await import("../read/reader.js")).Reader();
    return this.reader.read({ ...plan.read, onProgress: this.onProgress }, earlier);
  }

  private async check(read: ReadResult, plan: Plan, steps: GenerateSteps | undefined): Promise<Checked> {
    this.onProgress?.("checking the definitions");
    const { checkAndRender } = await import("./check.js");
    const checked = checkAndRender(read, plan);
    if (steps && plan.module !== undefined && passes(checked.findings)) {
      checked.files.push({ file: plan.module, kind: "module", content: await steps.renderModule(read, plan.module) });
    }
    return checked;
  }
}
