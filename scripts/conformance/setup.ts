import type { Notify } from "toolgen/mcp";

export const server: { notify?: Pick<Notify, "toolsChanged" | "promptsChanged"> } = {};

export default function setup({ notify }: Required<typeof server>): object {
  server.notify = notify;
  return {};
}
