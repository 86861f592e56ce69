export type Locate = (offset: number) => { file: string; line: number; column: number };

/** Turns offsets in `text` into lines and columns. LF, CRLF and a lone CR each end a line. */
export function locator(text: string, file: string): Locate {
  const starts = [0];
  for (const { index, 0: lineEnd } of text.matchAll(/\r\n?|\n/g)) starts.push(index + lineEnd.length);
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

/** A message that starts with its place: `file:line:column: message`. */
export function messageAt(text: string, file: string, offset: number, message: string): string {
  const { line, column } = locator(text, file)(offset);
  return `${file}:${line}:${column}: ${message}`;
}
