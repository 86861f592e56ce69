/** Spaces in place of all but the line ends, so that what follows keeps its offset, line and column. */
export const blank = (text: string): string => text.replace(/[^\r\n]+/g, (run) => " ".repeat(run.length));
