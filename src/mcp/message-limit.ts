import { Transform } from "node:stream";
import type { RequestId } from "@modelcontextprotocol/server";

const NEWLINE = 0x0a;
const KEPT_END_BYTES = 256;

// Clients write the id either before or after `params`, so one end of a message holds it.
const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d*|"[ !#-[\]-~]*")\s*`;
const PLAIN_MEMBER = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID_AT_START = new RegExp(String.raw`^\s*\{(?:${PLAIN_MEMBER},)*\s*${ID},`);
const ID_AT_END = new RegExp(String.raw`${ID}(?:,${PLAIN_MEMBER})*\}\s*$`);

/** Passes on each line of at most `maxBytes` as one chunk. Of a longer line, only the two ends are kept, to find its id. */
export function limitMessages(
  maxBytes: number,
  onTooLong: (id: RequestId | undefined, message: string) => void,
): Transform {
  let parts: Buffer[] = [];
  let length = 0;
  let head: string | undefined;

  function take(part: Buffer, stream: Transform): void {
    const endsLine = part.at(-1) === NEWLINE;
    parts.push(part);
    length += part.length - (endsLine ? 1 : 0);
    if (length > maxBytes) {
      const held = Buffer.concat(parts);
      head ??= held.toString("utf8", 0, KEPT_END_BYTES);
      parts = [held.subarray(-KEPT_END_BYTES)];
    }
    if (!endsLine) return;
    if (head === undefined) stream.push(parts.length === 1 ? part : Buffer.concat(parts));
    else {
      const id = (ID_AT_START.exec(head) ?? ID_AT_END.exec(parts.join("")))?.[1];
      onTooLong(id && JSON.parse(id), `The message is over ${maxBytes} bytes`);
    }
    [parts, length, head] = [[], 0, undefined];
  }

  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding: string, done: () => void): void {
      for (let start = 0, end = 0; start < chunk.length; start = end) {
        end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        take(chunk.subarray(start, end), this);
      }
      done();
    },
    flush(done: () => void): void {
      // The last line may lack its line break.
      take(Buffer.of(NEWLINE), this);
      done();
    },
  });
}
