import { type Int, type ToolContent, type ToolContext, textContent } from "toolgen";

type Step = { at: Date; next?: Step };

/**
 * Echo a plan. Use it to see what arrives.
 * @tool
 * @readOnly
 * @param step - Where the plan starts.
 * @param sizes - The size of each part.
 * @param tries - How often to try. @minimum 1
 * @param notes - Anything to add.
 * @example {"step": {"at": "2020-01-01T00:00:00Z"}, "sizes": {}}
 */
export function echoPlan(step: Step, sizes: Map<string, bigint>, tries: Int = 2, ...notes: string[]): string {
  return [step.next?.at.getUTCFullYear(), (sizes.get("a") ?? 0n) + 1n, tries, ...notes].join();
}

export class Counter {
  /**
   * Add to a count. Use it once for each event.
   * @tool
   * @strict false anthropic
   */
  add({ by }: { by: number }, context: ToolContext<number>): number {
    return by + context.data;
  }

  /** Show the count, as text or as data. @tool */
  static show(asText: boolean): { count: number } | ToolContent {
    const row = { count: 1, hidden: true };
    return asText ? textContent("one") : row;
  }
}
