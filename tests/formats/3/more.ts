import { type Ask, type Int, type ToolResult, toolResult } from "toolgen";

export const Shout = {
  "~standard": {
    version: 1 as const,
    vendor: "fixture",
    validate: (value: unknown) => ({ value: String(value).toUpperCase() }),
    types: undefined as { input: string; output: string } | undefined,
  },
};

export function createNotes(notes: string[]) {
  return {
    /**
     * Save a note. Use it when asked to remember something.
     * @tool
     * @group notes
     * @scope notes:write
     * @confirm Save {text}?
     * @param user - @inject
     * @param text - The words to keep. @schema Shout
     */
    addNote(user: string, text: string, signal: AbortSignal): ToolResult<{ count: Int }> {
      signal.throwIfAborted();
      return toolResult({ count: notes.push(`${user}: ${text}`) }, { content: "Saved." });
    },
  };
}

/** Count up to a number that the user picks. Use it to show progress. @tool */
export async function* countUp(ask: Ask<{ last: Int }>) {
  const last = (await ask("How far?"))?.last ?? 0;
  for (let at = 1; at <= last; at++) yield at;
  return { last };
}

/**
 * The page of one note.
 * @mcpResource notes://{number}
 */
export function notePage(number: Int): string {
  return `Note ${number + 1}`;
}

/**
 * Ask for a summary of the notes.
 * @mcpPrompt summarise
 */
export function summaryPrompt(tone: "short" | "long"): string {
  return `Write a ${tone} summary.`;
}
