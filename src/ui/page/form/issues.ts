import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Path, pathText } from "../../../validate/issue.js";

/** A value that was refused, and the message, which has a line `- path: reason` for each issue. */
export const Refusal = createContext<{ sent: unknown; message: string } | undefined>(undefined);

const valueAt = (root: unknown, path: Path): unknown => (path ? Object(valueAt(root, path.parent))[path.key] : root);

/** Why the value at `path` was refused, for as long as it is unchanged. */
export function useIssue(path: Path, value: unknown): string | undefined {
  const { sent, message = "" } = useContext(Refusal) ?? {};
  const start = `- ${pathText(path)}: `;
  const line = message.split("\n").find((one) => one.startsWith(start));
  return line && JSON.stringify(valueAt(sent, path)) === JSON.stringify(value) ? line.slice(start.length) : undefined;
}
