import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { run } from "../support/project.js";

const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "toolgen-nodes");

/** The program of one major version of Node: this one, the one in NODE_<major>, or conda-forge's. Undefined if none is to be had. */
export async function nodeOf(major) {
  if (process.versions.node.startsWith(`${major}.`)) return process.execPath;
  const prefix = path.join(cache, String(major));
  const node = process.env[`NODE_${major}`] ?? path.join(prefix, "bin/node");
  if (!fs.existsSync(node)) {
    const flags = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    const installed = await run("micromamba", ["create", ...flags, `nodejs=${major}`]).catch((error) => {
      if (process.env.CI) throw error;
    });
    if (installed === undefined) return undefined;
    if (installed.code !== 0) throw new Error(`Node ${major} could not be installed:\n${installed.stderr}`);
  }
  return node;
}
