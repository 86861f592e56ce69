import { EventEmitter } from "node:events";
import path from "node:path";
import { attempt, readTextIfAny, relativePath } from "../disk/files.js";
import { type RuleSettings, settleFindings } from "../lint/findings.js";
import { withoutSlowSamples } from "../lint/rules/samples.js";
import type { Finding } from "../model/finding.js";
import { locateProblems, placeInTool } from "../model/locate.js";
import { rules } from "../model/rules.js";
import type { SourceTool } from "../model/tool.js";
import { countSeverity, passes } from "../model/verdict.js";
import type { Analysis } from "../project/analyse.js";
import { checkAndRender } from "../project/check.js";
import { planForWriting } from "../project/plan.js";
import type { Watcher } from "../project/watch.js";
import { markedIn } from "../read/options.js";
import { withoutPrivateKeys } from "../schema/walk.js";
import { serverIdentity } from "../serve/project.js";
import { Reloader } from "../serve/reloader.js";
import type { Supervisor } from "../serve/supervisor.js";
import { groupBy } from "../support/groups.js";
import { exportTools } from "../targets/index.js";
import type { Dialect, ItemDetail, ListedItem, ProjectState, ShownFinding } from "./api.js";
import { showDefinition, withExcerpts } from "./shown.js";

interface LiveProjectOptions {
  cwd: string;
  config: string | undefined;
  verbose: boolean;
  /** For the setup. */
  args: string[];
}

function withoutRepeats(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

/** The project in the working folder, read and loaded again at every edit. It emits "change" when `state` is new. */
export class LiveProject extends EventEmitter<{ change: [] }> {
  state: ProjectState;
  rules: RuleSettings | undefined;
  tools = new Map<string, SourceTool>();
  readonly watcher: Watcher;
  private findings = new Map<string | undefined, Finding[]>();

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
    const served = { watch: true, address: undefined, selection: undefined, onAnalysis };
    this.watcher = new Reloader(supervisor, { ...options, ...served }).watcher(
      (names) => names && this.update({ status: "ready" }),
      (error) => this.update({ status: "failed", failure: error instanceof Error ? error.message : String(error) }),
    );
  }

  detail(key: string, { target, strict }: Dialect): ItemDetail | null {
    const tool = this.tools.get(key);
    if (!tool) return null;
    const { cwd } = this.options;
    const { title, annotations, offer } = tool;
    const exported = offer ? undefined : exportTools(withoutSlowSamples([tool]).tools, target, { strict });
    const ofTarget = settleFindings(locateProblems(exported?.problems ?? [], [tool]), { cwd, rules: this.rules });
    const findings = withoutRepeats([...(this.findings.get(key) ?? []), ...ofTarget]);
    // What could not be read is `{}` in the schema, which `gen` would never write.
    const definition = findings.some(({ rule }) => rules[rule].fixed) ? undefined : exported?.definitions[0];
    const { file, line } = placeInTool(tool, "");
    return {
      ...this.listed(tool),
      ...{ title, annotations, place: `${relativePath(cwd, file)}:${line}` },
      uri: offer?.kind === "resource" ? offer.uri : undefined,
      input: withoutPrivateKeys(tool.input),
      findings: this.withSources(findings),
      definition: definition && showDefinition(definition),
    };
  }

  private adopt(analysis: Analysis): void {
    const plan = planForWriting(this.options);
    const { target = "mcp", strict = plan.strict } = plan.outputs[0] ?? {};
    this.rules = plan.config.rules;
    this.tools = new Map(markedIn(analysis).map((tool) => [tool.name, tool]));
    // The analysis has what stops a server. `gen` also checks each output's provider, and the budget.
    const findings = withoutRepeats([...analysis.findings, ...checkAndRender(analysis, plan).findings]);
    this.findings = groupBy(findings, ({ tool }) => (tool !== undefined && this.tools.has(tool) ? tool : undefined));
    const isEmpty = this.tools.size === 0 && findings.some(({ rule }) => rule === "no-tools-found");
    this.update({
      status: isEmpty ? "empty" : passes(analysis.findings) ? "loading" : "errors",
      items: [...this.tools.values()].map((tool) => this.listed(tool)),
      findings: this.withSources(this.findings.get(undefined) ?? []),
      dialect: { target, strict },
    });
  }

  private update(change: Partial<ProjectState>): void {
    this.state = { ...this.state, failure: undefined, ...change };
    this.emit("change");
  }

  private listed({ name: key, description = "", offer }: SourceTool): ListedItem {
    const findings = this.findings.get(key) ?? [];
    const [errors, warnings] = [countSeverity(findings, "error"), countSeverity(findings, "warning")];
    return { key, kind: offer?.kind ?? "tool", name: offer?.name ?? key, description, errors, warnings };
  }

  private withSources(findings: readonly Finding[]): ShownFinding[] {
    return withExcerpts(findings, (file) => attempt(() => readTextIfAny(path.resolve(this.options.cwd, file))));
  }
}
