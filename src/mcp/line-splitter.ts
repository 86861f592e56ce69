const NEWLINE = 0x0a;
const KEPT_END_BYTES = 256;

export interface LineHandlers {
  line(text: string): void;
  /** A line past the limit, of which only the two ends were kept. */
  tooLong(head: string, tail: string): void;
}

/** Cuts a byte stream into lines, holding no more than `maxBytes` of any one. */
export class LineSplitter {
  private parts: Buffer[] = [];
  private length = 0;
  /** Set while the rest of a line that is too long is being skipped. */
  private head: string | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly handlers: LineHandlers,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (this.length === 0 && end - start <= this.maxBytes) this.handlers.line(chunk.toString("utf8", start, end));
      else {
        this.hold(chunk.subarray(start, end));
        this.flush();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }

  /** Ends the current line, as a line break would. */
  flush(): void {
    const { head } = this;
    const text = Buffer.concat(this.parts).toString();
    this.parts = [];
    this.length = 0;
    this.head = undefined;
    if (head === undefined) this.handlers.line(text);
    else this.handlers.tooLong(head, text);
  }

  private hold(part: Buffer): void {
    this.parts.push(part);
    this.length += part.length;
    if (this.length <= this.maxBytes) return;
    const held = Buffer.concat(this.parts);
    this.head ??= held.toString("utf8", 0, KEPT_END_BYTES);
    this.parts = [held.subarray(-KEPT_END_BYTES)];
  }
}
