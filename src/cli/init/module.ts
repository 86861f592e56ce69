import fs from "node:fs";
import path from "node:path";
import { encodeFile, readTextFile } from "../../disk/encoding.js";
import { readTextIfAny, relativePath } from "../../disk/files.js";
import { parseSettings } from "../../disk/jsonc.js";
import type { FileToWrite } from "../../disk/write.js";
import { PARTIAL_NOTE } from "../../generate/module.js";
import { moduleContents } from "../../generate/module-contents.js";
import { isInProject, otherModules } from "../../generate/other-modules.js";
import type { SourceTool } from "../../model/tool.js";
import type { Analysis } from "../../project/analyse.js";
import type { Config } from "../../project/config.js";
import type { Plan } from "../../project/plan.js";
import { appendMember } from "./manifest.js";
import { placeSample, type SamplePlace } from "./sample.js";

/** The project's one module from an earlier `gen --module`, if a plain `gen` would give it the same tools. */
export function moduleToAdopt(plan: Plan, analysis: Analysis): string | undefined {
  const [only, ...others] = otherModules(plan, analysis).filter((file) => isInProject(plan, file));
  const text = (only && others.length === 0 && readTextIfAny(only)) || "";
  return moduleContents(text)?.strict === plan.strict && !text.includes(PARTIAL_NOTE) ? only : undefined;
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
  const value = JSON.stringify(relativePath(path.dirname(file), module));
  const edited = settings ? appendMember(text, settings, "module", value, 1) : `${text}\n{ "module": ${value} }\n`;
  return { file, content: encodeFile(edited, encoding) };
}
