import fs from "node:fs";
import path from "node:path";
import { encodeFile, readTextFile, type TextFile } from "../../disk/encoding.js";
import { relativePath } from "../../disk/files.js";
import { type FileToWrite, writeFiles } from "../../disk/write.js";
import { refusalFor } from "../../generate/guard.js";
import { Analyser } from "../../project/analyse.js";
import { CONFIG_NAME, type Config, type ConfigLocation, configCandidates, loadConfig } from "../../project/config.js";
import { planWith } from "../../project/plan.js";
import { packageFolder } from "../../project/version.js";
import { markedIn } from "../../read/options.js";
import { escapeLines, safeJson } from "../../report/escape.js";
import { shellWord } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { type Manifest, withGenScript } from "../init/manifest.js";
import { moduleToAdopt, placeModule, withModule } from "../init/module.js";
import { placeSample, SAMPLE_NAME, SAMPLE_TOOL, type SamplePlace } from "../init/sample.js";
import { print } from "../output.js";

const NEW_MANIFEST: TextFile = { text: '{\n  "private": true\n}\n', encoding: { charset: "utf-8", bom: false } };

/** The path of one of toolgen's files, through node_modules if possible: pnpm's real path changes with each upgrade. */
function installedPath(folder: string, inPackage: string): string {
  const own = path.join(packageFolder, inPackage);
  for (let at = folder; ; at = path.dirname(at)) {
    const installed = path.join(at, "node_modules/toolgen", inPackage);
    if (fs.existsSync(installed) && fs.realpathSync(installed) === fs.realpathSync(own)) return installed;
    if (path.dirname(at) === at) return own;
  }
}

function configText(root: string, sample: SamplePlace | undefined, module: string | undefined): string {
  const schema = relativePath(root, installedPath(root, "config.schema.json"));
  const isTaken = refusalFor(path.join(root, "tools.json"), "definitions") !== undefined;
  const members = [
    `"$schema": ${JSON.stringify(schema.startsWith("../") ? schema : `./${schema}`)}`,
    ...(sample?.isFound === false
      ? [`"include": [${JSON.stringify(relativePath(root, path.dirname(sample.file)))}]`]
      : []),
    `"outputs": [{ "file": "${isTaken ? "tools.gen.json" : "tools.json"}" }]`,
    ...(module === undefined ? [] : [`"module": ${JSON.stringify(relativePath(root, module))}`]),
  ];
  return `{\n  ${members.join(",\n  ")}\n}\n`;
}

function nextSteps({ cwd, config }: ConfigLocation, manifest: Manifest, hasSample: boolean): string {
  const configFlag = config === undefined ? [] : ["--config", config];
  const command = (...words: string[]): string =>
    ["npx --no toolgen", ...words, ...configFlag.map(shellWord)].join(" ");
  const server = {
    command: "node",
    args: [installedPath(cwd, "dist/cli/bin.js"), "serve", "--cwd", cwd, ...configFlag],
  };
  const name = (manifest.name ?? path.basename(cwd)).replace(/^@.*\//, "").replace(/[^\w-]+/g, "-");
  return [
    "Next:",
    "1. Generate the files, and commit them:",
    `     npm run ${manifest.script}`,
    hasSample ? "2. Call the tool as a model would:" : "2. See what a model will see:",
    `     ${hasSample ? command("call", SAMPLE_NAME, `'{"text": "one two three"}'`) : command("list")}`,
    "3. Connect an MCP host, by adding this to its configuration:",
    "",
    safeJson({ mcpServers: { [/\w/.test(name) ? name : "tools"]: server } }),
  ].join("\n");
}

export async function initCommand({ cwd, flags }: CommandLine): Promise<ExitCode> {
  const location = { cwd, config: flags.config };
  const hasConfig = configCandidates(location).some((file) => fs.existsSync(file));
  const configFile = path.resolve(cwd, flags.config ?? CONFIG_NAME);
  const config: Config = hasConfig ? loadConfig(location) : { root: path.dirname(configFile) };
  // A configuration found further up marks the project's root.
  const folder = flags.config === undefined ? config.root : cwd;
  const manifestFile = path.join(folder, "package.json");
  const { text, encoding } = fs.existsSync(manifestFile) ? readTextFile(manifestFile, "package.json") : NEW_MANIFEST;
  const script =
    flags.config === undefined ? "toolgen gen" : `toolgen gen --config ${shellWord(relativePath(cwd, configFile))}`;
  const manifest = withGenScript(text, script);

  const plan = planWith(config, { cwd, cache: false });
  const analysis = await new Analyser().analyse(plan);
  const tools = markedIn(analysis);
  let sample = tools.length === 0 ? await placeSample(config, manifest.isEsModule) : undefined;
  const notes = [...manifest.changes];
  if (hasConfig && sample?.isFound === false) {
    notes.push("Wrote no sample tool, since the configuration would not look at a new file.");
    sample = undefined;
  }
  const written = config.module === undefined ? moduleToAdopt(plan, analysis) : undefined;
  const module = written ?? (hasConfig ? undefined : await placeModule(config, manifest.isEsModule, tools, sample));
  const edited = config.source && module !== undefined ? [withModule(config.source.file, module)] : [];
  notes.push(...edited.map(({ file }) => `Added "module" to ${relativePath(cwd, file)}, so that gen keeps it fresh.`));
  const created: FileToWrite[] = [
    ...(hasConfig ? [] : [{ file: configFile, content: configText(config.root, sample, module) }]),
    ...(sample ? [{ file: sample.file, content: SAMPLE_TOOL }] : []),
  ];
  writeFiles([...created, ...edited, { file: manifestFile, content: encodeFile(manifest.text, encoding) }], cwd);

  notes.push(...created.map(({ file }) => `Created ${relativePath(cwd, file)}.`));
  if (sample?.isFound === false)
    notes.push('The tsconfig would miss that file, so the configuration has an "include".');
  const hasSample = sample !== undefined || tools.some((tool) => tool.name === SAMPLE_NAME);
  const steps = nextSteps({ ...location, cwd: folder }, manifest, hasSample);
  print(escapeLines(`${notes.join("\n") || "Already set up: nothing was changed."}\n\n${steps}`));
  return 0;
}
