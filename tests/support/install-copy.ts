import fs from "node:fs";
import path from "node:path";
import { makeProject, repository, run } from "./project.js";

/** A copy of the built package, which a test may change and no rebuild disturbs. Gives its folder and its command. */
export function installCopy() {
  const folder = makeProject();
  fs.rmSync(path.join(folder, "node_modules"), { recursive: true });
  const filter = (file) => !/dist[\\/](?:types|cjs)[\\/].*\.d\.ts$|\.\d+$/.test(file);
  for (const name of ["dist", "package.json", "config.schema.json"]) {
    fs.cpSync(path.join(repository, name), path.join(folder, name), { recursive: true, filter });
  }
  fs.symlinkSync(path.join(repository, "node_modules"), path.join(folder, "node_modules"), "junction");
  const bin = path.join(folder, "dist/cli/bin.js");
  return { folder, bin, toolgen: (args, options) => run(process.execPath, [bin, ...args], options) };
}

/** The source of one tool that draws no warning. */
export function toolSource(name, { type = "string", about = `Look up the ${name} record by its code.` } = {}) {
  return `/**\n * ${about}\n * @tool\n * @param code - As printed on the label.\n */\nexport function ${name}(code: ${type}): string {\n  return String(code);\n}\n`;
}

export const TSCONFIG = { compilerOptions: { strict: true, module: "nodenext", types: [] }, include: ["src"] };
