export const CLEAR_LINE = "\r\x1b[K";

/** Shared between the threads, so that the line is never drawn over other output. */
export const LineState = { off: 0, blank: 1, drawing: 2, shown: 3 } as const;

export interface ProgressMessage {
  step: string;
  startedAt: number;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
