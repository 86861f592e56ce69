import fs from "node:fs";
import path from "node:path";
import { repository } from "../support/project.js";

export const pages = Object.fromEntries(
  ["README.md", ...fs.readdirSync(path.join(repository, "docs")).map((name) => `docs/${name}`)].map((page) => [
    page,
    fs.readFileSync(path.join(repository, page), "utf8"),
  ]),
);

export function blocksOf(text, language) {
  return [...text.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);
}
