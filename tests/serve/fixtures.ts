/** A module with one documented tool, whose body is `body`. */
export function toolModule(name, body, { imports = "", returns = "string" } = {}) {
  return `${imports}
/**
 * Run the ${name} step.
 * @tool
 */
export function ${name}(): ${returns} { ${body} }
`;
}

/** Path aliases, either kind of decorator, a default export, and a class that counts its instances. */
export function projectFiles({ type, legacy }) {
  return {
    "package.json": { name: "shop", version: "2.0.0", type },
    "tsconfig.json": {
      compilerOptions: {
        target: "esnext",
        module: "nodenext",
        strict: true,
        experimentalDecorators: legacy,
        paths: { "@lib/*": ["./src/lib/*"] },
      },
      include: ["src"],
    },
    "src/lib/state.ts": "export const state = { made: 0 };",
    "src/lib/late.ts": `export const word = "late";`,
    "src/counter.ts": `
import { tool, ToolError } from "toolgen";
import { state } from "@lib/state.js";
let style = "";
function spy(...args: unknown[]): void { style = typeof args[1] === "string" ? "legacy" : "standard"; }
export class Counter {
  private readonly id = ++state.made;
  /** Say which instance answers, and how it was decorated. */
  @tool @spy identify(): string { return this.id + " " + style; }
  /** Turn the caller away. */
  @tool() refuse(): void { throw new ToolError("no " + this.id); }
  /** Give the class's own name. */
  @tool static describe(): string { return this.name; }
}`,
    "src/made.ts": `
import { state } from "@lib/state.js";
/**
 * Count the instances so far.
 * @tool made
 */
export default async function (): Promise<string> { return state.made + " " + (await import("@lib/late.js")).word; }`,
  };
}
