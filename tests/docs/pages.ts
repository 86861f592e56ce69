import fs from "node:fs";
import path from "node:path";
import { repository } from "../support/project.js";

const manual = fs.readdirSync(path.join(repository, "docs")).filter((name) => name.endsWith(".md"));

export const pages = Object.fromEntries(
  ["README.md", ...manual.map((name) => `docs/${name}`)].map((page) => [
    page,
    fs.readFileSync(path.join(repository, page), "utf8"),
  ]),
);

export function blocksOf(text, language) {
  return [...text.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);
}
