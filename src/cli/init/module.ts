import fs from "node:fs";
import path from "node:path";
import { encodeFile, readTextFile } from "../../disk/encoding.js";
import { foldersUpToRoot, readTextIfAny, relativePath } from "../../disk/files.js";
import type { FileToWrite } from "../../disk/write.js";
import { dataLiteral, hashIn } from "../../generate/module-data.js";
import type { SourceTool } from "../../model/tool.js";
import type { Analysis } from "../../project/analyse.js";
import type { Config } from "../../project/config.js";
import type { Plan } from "../../project/plan.js";
import { markedIn } from "../../read/options.js";
import { parseSettings } from "../../syntax/jsonc.js";
import { rewrite } from "../../syntax/rewrite.js";
import { placeSample, type SamplePlace } from "./sample.js";

/** The project's one module from an earlier `gen --module`, if a plain `gen` would write the same one. */
export function moduleToAdopt({ strict, config }: Plan, analysis: Analysis): string | undefined {
  const tools = markedIn(analysis);
  const isInProject = (folder: string): boolean => !relativePath(config.root, folder).startsWith("..");
  const folders = new Set(
    tools.flatMap(({ handler }) => foldersUpToRoot(path.dirname(handler.file))).filter(isInProject),
  );
  const named = [...folders].flatMap((folder) =>
    fs.readdirSync(folder).flatMap((name) => (/\.gen\.[cm]?[jt]sx?$/.test(name) ? path.join(folder, name) : [])),
  );
  const [only, ...others] = [...new Set([...analysis.modules.map((file) => path.resolve(file)), ...named])].filter(
    (file) => hashIn(readTextIfAny(file) ?? "") === hashIn(dataLiteral(tools, strict, file)),
  );
  return others.length === 0 ? only : undefined;
}

/** A new module goes where the compiler of the tools sees it, in their language. */
export async function placeModule(
  config: Config,
  isEsModule: boolean,
  tools: readonly SourceTool[],
  sample: SamplePlace | undefined,
): Promise<string | undefined> {
  const files = tools.map(({ handler }) => handler.file).sort((a, b) => a.split("/").length - b.split("/").length);
  const place = sample ?? (await placeSample(config, isEsModule));
  const [shallowest = place.file] = files;
  const holdsAll = place.isFound && files.every((file) => file.startsWith(`${path.dirname(place.file)}/`));
  const isJavaScript = files.length > 0 && files.every((file) => /jsx?$/.test(file));
  // Only an ES module can import a handler in an .mts file.
  const isMts = !isEsModule && [place.file, ...files].some((file) => file.endsWith(".mts"));
  const extension = isJavaScript ? (isEsModule ? "js" : "mjs") : isMts ? "mts" : "ts";
  return ["tools", "toolgen"]
    .map((stem) => path.join(path.dirname(holdsAll ? place.file : shallowest), `${stem}.gen.${extension}`))
    .find((file) => !fs.existsSync(file));
}

/** An existing configuration with "module" added, and otherwise as it is. */
export function withModule(file: string, module: string): FileToWrite {
  const { text, encoding } = readTextFile(file, path.basename(file));
  const settings = parseSettings(text, path.basename(file));
  const added = { module: relativePath(path.dirname(file), module) };
  const edited = settings
    ? rewrite(text, "json", [[settings, { ...(settings.value as object), ...added }]])
    : `${text}\n${JSON.stringify(added)}\n`;
  return { file, content: encodeFile(edited, encoding) };
}
