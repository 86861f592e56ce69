import type { SetupContext, SetupOptions } from "../mcp/options.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isObject } from "../support/json.js";
import { suggestChoice } from "../support/wording.js";
import { explainErrors } from "./project-errors.js";

/** A misspelt `auth` would leave a server open, so every key is checked. The type keeps this list complete. */
const SETUP_KEYS: Record<keyof SetupOptions, true> = {
  allowedHosts: true,
  answerStore: true,
  answerTimeoutMs: true,
  auth: true,
  cors: true,
  data: true,
  instances: true,
  instructions: true,
  maskErrors: true,
  maxBytes: true,
  maxDepth: true,
  maxMessageBytes: true,
  maxWaitingCalls: true,
  middleware: true,
  name: true,
  notifications: true,
  pipeline: true,
  repair: true,
  request: true,
  resolve: true,
  services: true,
  shutdownTimeoutMs: true,
  stateKey: true,
  strict: true,
  timeout: true,
  token: true,
  version: true,
  view: true,
  search: true,
};

function mistakeIn(options: Record<string, unknown>): string | undefined {
  const known = Object.keys(SETUP_KEYS);
  const key = Object.keys(options).find((given) => !known.includes(given));
  if (key === "port" || key === "host") return `${key}. Say where to listen with --http PORT and --host HOST.`;
  if (key !== undefined) return `the unknown option ${JSON.stringify(key)}. ${suggestChoice(key, known)}`.trimEnd();
  if (options.data === undefined || typeof options.data === "function") return undefined;
  return "a data that is not a function. Write data: () => ({ ... }).";
}

/** Calls the default export of the setup module, which messages name as `file`, and checks what it gives. */
export async function runSetup(
  setup: unknown,
  file: string,
  context: SetupContext,
  verbose: boolean,
): Promise<SetupOptions> {
  if (typeof setup !== "function") {
    throw new CouldNotRun(`${file} must export a function as its default: export default ({ args }) => ({ ... })`);
  }
  const options: unknown = await explainErrors(`run ${file}`, verbose, () => setup(context));
  if (!isObject(options))
    throw new CouldNotRun(`${file} must return an object of options; return {} if there are none.`);
  const mistake = mistakeIn(options);
  if (mistake !== undefined) throw new CouldNotRun(`${file} returned ${mistake}`);
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
