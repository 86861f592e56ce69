import fs from "node:fs";
import { isUnread, readPortably } from "../../definitions/portable.js";
import { relativePath } from "../../disk/files.js";
import { settleFindings } from "../../lint/findings.js";
import { withoutSlowSamples } from "../../lint/slow-samples.js";
import type { Finding } from "../../model/finding.js";
import { Analyser } from "../../project/analyse.js";
import type { ConfigLocation } from "../../project/config.js";
import { type Plan, planForUse, planForWriting } from "../../project/plan.js";
import { formatListing, type Listing } from "../../report/listing.js";
import type { Json } from "../../support/json.js";
import { exportTools } from "../../targets/index.js";
import { estimateTokens } from "../../tokens/estimate.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { readFileArgument } from "../input.js";
import { painterFor, write } from "../output.js";
import { printFindings } from "../print-findings.js";

interface ListingResult extends Listing {
  /** Why the listing may be incomplete. */
  errors: Finding[];
  sources?: Record<string, string>;
}

async function fromFile(argument: string, cwd: string): Promise<ListingResult> {
  const { file, name: source, bytes } = await readFileArgument(argument, cwd);
  const { written, reports, text } = readPortably(bytes, file);
  const unread = reports.filter(isUnread);
  return {
    source,
    tools: written.map(({ tool, entry }) => ({ tool, tokens: estimateTokens(entry.node.value as Json) })),
    errors: settleFindings(unread, { cwd }),
    sources: { [source]: text },
  };
}

async function fromSources(
  location: ConfigLocation,
  { outputs, strict: projectIsStrict }: Plan,
): Promise<ListingResult> {
  const { tools, findings } = await new Analyser().analyse(planForUse(location));
  const { target = "mcp", strict = projectIsStrict } = outputs[0] ?? {};
  return {
    source: "the sources",
    tools: withoutSlowSamples(tools).tools.map((tool) => ({
      tool,
      tokens: estimateTokens(exportTools([tool], target, { strict }).definitions[0] ?? {}),
    })),
    errors: findings.filter(({ severity }) => severity === "error"),
  };
}

async function fromProject(location: ConfigLocation): Promise<ListingResult> {
  const plan = planForWriting(location);
  const file = plan.outputs[0]?.file;
  const read =
    file && fs.existsSync(file)
      ? await fromFile(relativePath(plan.cwd, file), plan.cwd)
      : await fromSources(location, plan);
  return { ...read, budget: plan.tokenBudget };
}

export async function listCommand({ positionals: [argument], flags, cwd }: CommandLine): Promise<ExitCode> {
  const { errors, sources, ...listing } = await (argument === undefined
    ? fromProject({ cwd, config: flags.config })
    : fromFile(argument, cwd));
  if (listing.tools.length > 0 || errors.length === 0) {
    write("stdout", formatListing(listing, flags.verbose === true, painterFor("stdout")));
  }
  printFindings(errors, { cwd, sources, stream: "stderr" });
  return errors.length > 0 ? 1 : 0;
}
