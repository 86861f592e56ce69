// The benchmark's tools, written once for toolgen and once for zod. Both say and do the same.

const NOUNS = ["invoice", "ticket", "order", "shipment", "contact", "report", "asset", "booking", "refund", "contract"];

export const TOOLS_PER_FILE = NOUNS.length;

export const SHARED_TYPES = `export type Status = "draft" | "open" | "closed";

export interface Line {
  /** The article's stock code. */
  sku: string;
  /**
   * How many were ordered.
   * @asType integer
   * @minimum 1
   */
  quantity: number;
}
`;

export const SHARED_SCHEMAS = `import { z } from "zod";

export const status = z.enum(["draft", "open", "closed"]);

export const line = z.strictObject({
  sku: z.string().describe("The article's stock code."),
  quantity: z.number().int().min(1).describe("How many were ordered."),
});
`;

export const GOOD_ARGUMENTS = { query: "late", limit: 5, status: "open", lines: [{ sku: "A-1", quantity: 2 }] };
export const BAD_ARGUMENTS = { ...GOOD_ARGUMENTS, limit: 0 };

export function describeTools(count) {
  return Array.from({ length: count }, (_, index) => {
    const noun = NOUNS[index % NOUNS.length];
    const type = `${noun[0].toUpperCase()}${noun.slice(1)}${index}`;
    const shelf = `${index.toString(36)}x ${(index * 7919).toString(36)}y ${(index * 104729).toString(36)}z`;
    return { index, name: `find${type}`, type, about: `Search each ${noun} filed under ${shelf}. Use it to find one.` };
  });
}

export function expectedResult({ index }) {
  return { matches: [`late-${index}`], total: 2 + 5 };
}

function body({ index }, usesService) {
  const match = usesService ? `await service.lookUp(${index}, input.query)` : `input.query + "-${index}"`;
  return `return { matches: [${match}], total: input.lines.reduce((sum, { quantity }) => sum + quantity, input.limit) };`;
}

export function typedTool(tool, usesService) {
  return `export interface ${tool.type}Input {
  /**
   * Words to look for.
   * @minLength 1
   */
  query: string;
  /**
   * The most matches to give.
   * @asType integer
   * @minimum 1
   * @maximum ${100 + tool.index}
   */
  limit: number;
  /** Only records in this state. */
  status?: Status;
  /** Lines that a match must have. */
  lines: Line[];
}

export interface ${tool.type}Output {
  /** The codes of what was found. */
  matches: string[];
  /** How many there are in all. */
  total: number;
}

/**
 * ${tool.about}
 * @tool
 */
export async function ${tool.name}(input: ${tool.type}Input): Promise<${tool.type}Output> {
  ${body(tool, usesService)}
}
`;
}

export function zodTool(tool) {
  return `  server.registerTool(
    "${tool.name}",
    {
      description: "${tool.about}",
      inputSchema: z.strictObject({
        query: z.string().min(1).describe("Words to look for."),
        limit: z.number().int().min(1).max(${100 + tool.index}).describe("The most matches to give."),
        status: status.optional().describe("Only records in this state."),
        lines: z.array(line).describe("Lines that a match must have."),
      }),
      outputSchema: z.object({
        matches: z.array(z.string()).describe("The codes of what was found."),
        total: z.number().describe("How many there are in all."),
      }),
    },
    async (input) => reply(await (async () => { ${body(tool, false)} })()),
  );
`;
}
