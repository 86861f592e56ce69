// A project with one of everything that the Tools view shows.

export const MARKUP = `<img src=x onerror="window.wasRun=true"><script>window.wasRun=true</script><b id="injected">bold</b>`;

/** Two pixels wide and one high. */
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAADklEQVR4nGPgLsj4D8IADgUDxT0dZ2kAAAAASUVORK5CYII=";

export const greetSource = (parameters = "", answer = '"Hello, " + name') => `
/**
 * Greet a customer. Use it when they arrive.
 * @tool
 * @param name - What they like to be called.
 */
export function greet(name: string${parameters}): string { return ${answer}; }
`;

export const WORKSHOP = {
  "package.json": { name: "bike-workshop", type: "module" },
  "tsconfig.json": { compilerOptions: { strict: true, module: "nodenext", lib: ["es2023", "dom"], types: [] } },
  "toolgen.config.json": { include: ["src"], setup: "setup.ts" },
  "setup.ts": `export default ({ args }: { args: string[] }) => ({ data: () => ({ mechanic: args[0] ?? "nobody" }) });`,
  "src/greet.ts": greetSource(),
  "src/repairs.ts": `
import { type Ask, type Int, imageContent, mixedContent, type ToolContent, type ToolContext, ToolError } from "toolgen";

interface Part {
  /** Its code in the catalogue. */
  code: string;
  /** How many to fit. @minimum 1 @default 1 */
  count?: Int;
}

type Handover =
  | { by: "pickup"; /** The day that they will come. @format date */ day: string }
  | { by: "courier"; /** Street and town. */ address: string };

/**
 * Book a repair. Use it once the customer has agreed to the price.
 * @tool
 */
export function bookRepair(job: {
  /** Whose bike it is. */
  customer: { /** As on the invoice. */ name: string; /** Whether to send a text when it is ready. */ notify?: boolean };
  /** How soon it is needed. */
  urgency: "today" | "this week" | "whenever";
  /** When work may start. */
  from: Date;
  /** What must be replaced. */
  parts?: Part[];
  /** How the bike gets back. */
  handover: Handover;
  /** Tyre pressures in bar, by wheel. */
  pressures?: Record<string, number>;
}, { data }: ToolContext<{ mechanic: string }>): string {
  return JSON.stringify({ ...job, isDate: job.from instanceof Date, mechanic: data.mechanic });
}

let stops = 0;

/** True a wheel, spoke by spoke, until told to stop. @tool */
export async function trueWheel({ progress, signal }: ToolContext): Promise<void> {
  progress(3, 36, "left side");
  await new Promise((resolve) => signal.addEventListener("abort", resolve));
  stops++;
}

/** Count the jobs that were stopped halfway. @tool @readOnly */
export function stopped(): string { return stops + " stopped"; }

/** Turn the pedals for ever, without a pause. @tool */
export function spin(): void { for (;;); }

/** Drop the whole toolbox, which ends the day. @tool */
export function crash(): void { (globalThis as any).process.exit(3); }

/**
 * Scrap a frame that is beyond repair.
 * @tool
 * @destructive
 * @confirm Scrap frame {frame}?
 */
export async function scrap(frame: Int, ask: Ask<{ /** Where it goes. */ bin: "steel" | "alloy" }>): Promise<string> {
  if (frame === 13) throw new ToolError("Frame 13 is not ours.");
  return "Into " + (await ask("Which bin?"))?.bin;
}

/** Take a photo of the bike on the stand. @tool @readOnly */
export function photo(): ToolContent { return mixedContent("On the stand:", imageContent("${PNG}", "image/png")); }

/**
 * Read the sign on the door: ${MARKUP}
 * @tool
 * @param side - ${MARKUP}
 */
export function sign(side?: ${JSON.stringify(MARKUP)} | "back"): string { return ${JSON.stringify(MARKUP)}; }

/**
 * The record of one bike.
 * @mcpResource bikes://{number}
 * @param number - As stamped on its frame.
 */
export function bike(number: Int): { number: number; colour: string } { return { number, colour: "green" }; }

/**
 * Write a reminder to a customer.
 * @mcpPrompt
 * @param weeks - How long the bike has waited.
 */
export function reminder(weeks: Int): string { return "Say kindly that it has waited " + (weeks + 1) + " weeks."; }
`,
};
