import { EventEmitter, once } from "node:events";
import { Worker } from "node:worker_threads";
import { relativePath } from "../disk/files.js";
import { type RuleSettings, settleFindings } from "../lint/findings.js";
import { withoutSlowSamples } from "../lint/rules/samples.js";
import type { Finding } from "../model/finding.js";
import { locateProblems, placeInTool } from "../model/locate.js";
import { rules } from "../model/rules.js";
import type { SourceTool } from "../model/tool.js";
import { countSeverity, passes } from "../model/verdict.js";
import type { Analyser, Analysis } from "../project/analyse.js";
import { checkAndRender } from "../project/check.js";
import { loadConfig } from "../project/config.js";
import { planForWriting } from "../project/plan.js";
import type { Watcher } from "../project/watch.js";
import { markedIn } from "../read/options.js";
import { excerptOf } from "../report/code-frame.js";
import { sourceLines } from "../report/findings.js";
import { propertiesOf, requiredOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { mapChildren, withoutPrivateKeys } from "../schema/walk.js";
import { serverIdentity } from "../serve/project.js";
import { Reloader } from "../serve/reloader.js";
import type { Supervisor } from "../serve/supervisor.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { addTo, groupBy, uniqueBy } from "../support/groups.js";
import { exportTools } from "../targets/index.js";
import type { Dialect, ItemDetail, ListedItem, ProjectState, ShownFinding } from "./api.js";
import { showDefinition } from "./show-definition.js";

/** Reads in another thread, so that the page's server answers meanwhile. It takes one plan at a time. */
function analyserInThread(): Analyser["analyse"] {
  let worker: Worker | undefined;
  return async (plan) => {
    worker ??= new Worker(new URL("../ui/analyser-worker.js", import.meta.url)).on("error", () => {
      worker = undefined;
    });
    worker.postMessage(plan);
    const [{ analysis, failure }] = await once(worker, "message");
    if (failure !== undefined) throw new CouldNotRun(failure);
    return analysis;
  };
}

interface LiveProjectOptions {
  cwd: string;
  config: string | undefined;
  verbose: boolean;
  /** For the setup. */
  args: string[];
}

/** By the key of their item, or undefined. A finding names a resource or a prompt by a name that a tool may have too. */
function findingsByItem(
  findings: readonly Finding[],
  items: readonly SourceTool[],
): Map<string | undefined, Finding[]> {
  const byName = groupBy(items, ({ name, offer }): string | undefined => offer?.name ?? name);
  const byKey = groupBy(items, ({ name }): string | undefined => name);
  const sorted = new Map<string | undefined, Finding[]>();
  for (const finding of findings) {
    const named = byName.get(finding.tool) ?? byKey.get(finding.tool) ?? [];
    const isAt = ({ origins }: SourceTool): boolean =>
      Object.values(origins).some(({ line, column }) => line === finding.line && column === finding.column);
    const owners = named.length > 1 && named.some(isAt) ? named.filter(isAt) : named;
    const keys = owners.length > 0 ? new Set(owners.map(({ name }) => name)) : [undefined];
    for (const key of keys) addTo(sorted, key, finding);
  }
  return sorted;
}

/** The arguments of a resource or a prompt travel as text, which cannot be null. */
function withoutNull(schema: Schema): Schema {
  const { anyOf, enum: values, ...rest } = mapChildren(schema, withoutNull);
  const [only, ...others] = anyOf?.filter(({ type }) => type !== "null") ?? [];
  const members = only && (others.length > 0 ? { anyOf: [only, ...others] } : only);
  return { ...members, ...rest, ...(values && { enum: values.filter((value) => value !== null) }) };
}

/** The project in the working folder, read and loaded again at every edit. It emits "change" when `state` is new. */
export class LiveProject extends EventEmitter<{ change: [] }> {
  state: ProjectState;
  tools = new Map<string, SourceTool>();
  readonly watcher: Watcher;
  private findings = new Map<string | undefined, Finding[]>();
  /** If the setup has a view: the tools that it offers, each with the arguments that it binds. */
  private view: Map<string, string[]> | undefined;
  private starting: NodeJS.Immediate | undefined;

  constructor(
    readonly supervisor: Supervisor,
    private readonly options: LiveProjectOptions,
  ) {
    super();
    // Each open page listens.
    this.setMaxListeners(0);
    const { name } = serverIdentity(options.cwd);
    this.state = { name, status: "loading", items: [], findings: [], dialect: { target: "mcp", strict: false } };
    const onAnalysis = (analysis: Analysis): void => this.adopt(analysis);
    const served = {
      watch: true,
      transport: undefined,
      selection: undefined,
      plain: true,
      onAnalysis,
      analyse: analyserInThread(),
    };
    this.watcher = new Reloader(supervisor, { ...options, ...served }).watcher(
      (names) => names && void this.becomeReady(),
      (error) => this.update({ status: "failed", failure: error instanceof Error ? error.message : String(error) }),
    );
  }

  /** The project is read once a page asks for it. */
  start(): void {
    this.starting ??= setImmediate(() => void this.watcher.start());
  }

  /** As `lint` would find them now. Throws CouldNotRun for a broken configuration. */
  readRules(): RuleSettings | undefined {
    return loadConfig(this.options).rules;
  }

  detail(key: string, { target, strict }: Dialect): ItemDetail | null {
    const tool = this.tools.get(key);
    if (!tool) return null;
    const { cwd } = this.options;
    const { title, annotations, offer } = tool;
    const exported = offer ? undefined : exportTools(withoutSlowSamples([tool]).tools, target, { strict });
    const ofTarget = settleFindings(locateProblems(exported?.problems ?? [], [tool]), { cwd, rules: this.state.rules });
    const findings = uniqueBy([...(this.findings.get(key) ?? []), ...ofTarget]);
    // What could not be read is `{}` in the schema, which `gen` would never write. Nor would it write what the target refuses.
    const isWritten = passes(ofTarget) && !findings.some(({ rule }) => rules[rule].fixed);
    const definition = isWritten ? exported?.definitions[0] : undefined;
    const { file, line } = placeInTool(tool, "");
    return {
      ...this.listed(tool),
      ...{ title, annotations, place: `${relativePath(cwd, file)}:${line}` },
      uri: offer?.kind === "resource" ? offer.uri : undefined,
      ...this.formOf(tool),
      findings: this.withSources(findings),
      definition: definition && showDefinition(definition),
    };
  }

  private formOf({ name, input: whole, offer }: SourceTool): Pick<ItemDetail, "input" | "viewNote"> {
    const input = withoutPrivateKeys(offer ? withoutNull(whole) : whole);
    const bound = this.view && !offer ? this.view.get(name) : [];
    if (!bound) return { input, viewNote: "The setup's `view` hides this tool, so a call will be refused." };
    if (bound.length === 0) return { input };
    const properties = Object.fromEntries(Object.entries(propertiesOf(input)).filter(([key]) => !bound.includes(key)));
    const required = requiredOf(input).filter((key) => !bound.includes(key));
    const viewNote = `The setup's \`view\` fills in ${bound.join(", ")}.`;
    return { input: { ...input, properties, required }, viewNote };
  }

  private async becomeReady(): Promise<void> {
    const worker = this.supervisor.running;
    if (!worker?.server?.hasView) this.view = undefined;
    this.update({ status: "ready" });
    if (!worker?.server?.hasView) return;
    const { tools } = this;
    type Listed = { tools: { name: string; inputSchema: Schema }[] };
    const answer = await worker.request<Listed>("tools/list", {});
    if (tools !== this.tools) return;
    const boundIn = (name: string, offered: Schema): string[] =>
      Object.keys(propertiesOf(tools.get(name)?.input ?? {})).filter(
        (key) => !Object.hasOwn(propertiesOf(offered), key),
      );
    // If the view throws, each call says so.
    const listed = "result" in answer ? answer.result.tools : undefined;
    this.view = listed && new Map(listed.map(({ name, inputSchema }) => [name, boundIn(name, inputSchema)]));
    this.emit("change");
  }

  private adopt(analysis: Analysis): void {
    const plan = planForWriting(this.options);
    const { target = "mcp", strict = plan.strict } = plan.outputs[0] ?? {};
    const marked = markedIn(analysis);
    this.tools = new Map(marked.map((tool) => [tool.name, tool]));
    // The analysis has what stops a server. `gen` also checks each output's provider, and the budget.
    const findings = uniqueBy([...analysis.findings, ...checkAndRender(analysis, plan).findings]);
    this.findings = findingsByItem(findings, marked);
    const isEmpty = this.tools.size === 0 && findings.some(({ rule }) => rule === "no-tools-found");
    this.update({
      status: isEmpty ? "empty" : passes(analysis.findings) ? "loading" : "errors",
      items: [...this.tools.values()].map((tool) => this.listed(tool)),
      findings: this.withSources(this.findings.get(undefined) ?? []),
      dialect: { target, strict },
      rules: plan.config.rules,
    });
  }

  private update(change: Partial<ProjectState>): void {
    this.state = { ...this.state, failure: undefined, ...change };
    this.emit("change");
  }

  private listed({ name: key, description = "", offer, handler }: SourceTool): ListedItem {
    const findings = this.findings.get(key) ?? [];
    const [errors, warnings] = [countSeverity(findings, "error"), countSeverity(findings, "warning")];
    const functionName = [...handler.exportPath, handler.method?.name ?? [], handler.service?.path ?? []]
      .flat()
      .join(".");
    return { key, kind: offer?.kind ?? "tool", name: offer?.name ?? key, functionName, description, errors, warnings };
  }

  private withSources(findings: readonly Finding[]): ShownFinding[] {
    const lineOf = sourceLines({ cwd: this.options.cwd });
    return findings.map((finding) => {
      const code = lineOf(finding);
      return { ...finding, excerpt: code ? excerptOf(code, finding.column) : undefined };
    });
  }
}
