// The MCP client parses with JSON.parse, which rounds a long number such as an id or the limit of an int64. So the
// digits are taken from the bytes that the server sent, and its list then reads as a saved file would.
import { randomUUID } from "node:crypto";
import type { FetchLike, ReadBuffer } from "@modelcontextprotocol/client";
import type { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { requirePackage } from "../disk/require-package.js";
import { survivesReading } from "../support/decimal.js";
import { groupBy } from "../support/groups.js";
import type { Json } from "../support/json.js";

/** The numbers in each list of tools. What lies between the lists, such as an event's id, need not be JSON. */
function numbersOfTools(text: string): string[] {
  const { createScanner }: typeof import("jsonc-parser") = requirePackage("jsonc-parser");
  const [scanner, list] = [createScanner(text, true), /"tools"\s*:\s*\[/g];
  const numbers: string[] = [];
  while (list.test(text)) {
    scanner.setPosition(list.lastIndex);
    for (let depth = 1; depth > 0 && scanner.getPosition() < text.length; ) {
      scanner.scan();
      const first = text.charAt(scanner.getTokenOffset());
      if (first === "[") depth++;
      else if (first === "]") depth--;
      else if (/[-\d]/.test(first)) numbers.push(scanner.getTokenValue());
    }
    list.lastIndex = scanner.getPosition();
  }
  return numbers;
}

export class SentDigits {
  private readonly chunks: Uint8Array[] = [];

  readonly fetch: FetchLike = async (url, init) => {
    const response = await fetch(url, init);
    if (!response.ok || !response.body) return response;
    const tap = new TransformStream<Uint8Array>({
      transform: (chunk, next) => {
        this.chunks.push(chunk);
        next.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(tap), { status: response.status, headers: response.headers });
  };

  /** This transport has no public way to its bytes. */
  listenTo(transport: StdioClientTransport): void {
    const buffer: ReadBuffer | undefined = Reflect.get(transport, "_readBuffer");
    if (!buffer) return;
    const append = buffer.append.bind(buffer);
    buffer.append = (chunk): void => {
      this.chunks.push(Buffer.from(chunk));
      append(chunk);
    };
  }

  /** A parsed value as JSON. Numbers that were rounded to one value get their texts back in the order sent. */
  stringify(value: Json): string {
    const numbers = numbersOfTools(Buffer.concat(this.chunks).toString());
    const rounded = new Map<unknown, string[]>(
      [...groupBy(numbers, Number)].filter(([, texts]) => !texts.every(survivesReading)),
    );
    const mark = randomUUID();
    const marked = (_: string, member: unknown): unknown => {
      const text = rounded.get(member)?.shift();
      return text === undefined ? member : mark + text;
    };
    return JSON.stringify(value, marked, 2).replace(new RegExp(`"${mark}(.*?)"`, "g"), "$1");
  }
}
