import fs from "node:fs";
import { isUnread, readPortably } from "../../definitions/portable.js";
import { relativePath } from "../../disk/files.js";
import { settleFindings } from "../../lint/findings.js";
import { defers } from "../../lint/rules/deferral.js";
import { withoutSlowSamples } from "../../lint/rules/samples.js";
import type { Finding } from "../../model/finding.js";
import { passes } from "../../model/verdict.js";
import { Analyser } from "../../project/analyse.js";
import type { ConfigLocation } from "../../project/config.js";
import { planForUse, planForWriting } from "../../project/plan.js";
import { formatListing, type Listing } from "../../report/listing.js";
import { exportTools } from "../../targets/index.js";
import { estimateEntry, estimateTokens } from "../../tokens/estimate.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { type FileArgument, readFileArgument, readSource } from "../input.js";
import { painterFor, write } from "../output.js";
import { printFindings } from "../print-findings.js";

interface ListingResult extends Listing {
  /** Why the listing may be incomplete. */
  findings: Finding[];
  sources?: Record<string, string>;
}

function listingOf({ file, name: source, bytes }: FileArgument, cwd: string): ListingResult {
  const { entries, reports, text } = readPortably(bytes, file);
  return {
    source,
    tools: entries.map(({ tool, node }) => ({ tool, tokens: estimateEntry(node), defers: defers({ node }) })),
    findings: settleFindings(reports.filter(isUnread), { cwd }),
    sources: { [source]: text },
  };
}

/** The first output, or the marked functions if that has not been written or defers them. */
async function fromProject(location: ConfigLocation): Promise<ListingResult> {
  const { outputs, cwd, config, strict: projectIsStrict } = planForWriting(location);
  const { file, target = "mcp", strict = projectIsStrict, search } = outputs[0] ?? {};
  const budget = config.tokenBudget;
  if (file && !search && fs.existsSync(file))
    return { ...listingOf(await readFileArgument(relativePath(cwd, file), cwd), cwd), budget };
  const analysis = await new Analyser().analyse(planForUse(location));
  const tools = withoutSlowSamples(analysis.tools).tools.map((tool) => ({
    tool,
    tokens: estimateTokens(exportTools([tool], target, { strict }).definitions[0] ?? {}),
  }));
  const findings = analysis.findings.filter(({ severity }) => severity === "error");
  return { source: "the sources", tools, findings, budget };
}

export async function listCommand(commandLine: CommandLine): Promise<ExitCode> {
  const {
    positionals: [argument],
    flags,
    cwd,
  } = commandLine;
  const { findings, sources, ...listing } = await (argument === undefined
    ? fromProject({ cwd, config: flags.config })
    : listingOf(await readSource(argument, commandLine), cwd));
  const ok = passes(findings);
  if (listing.tools.length > 0 || ok) {
    write("stdout", formatListing(listing, flags.verbose === true, painterFor("stdout")));
  }
  printFindings(findings, { cwd, sources, stream: "stderr" });
  return ok ? 0 : 1;
}
