import path from "node:path";
import { posixPath } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import { escapeLines } from "./escape.js";

/** `file` is relative to the working folder, or absolute. */
type Annotation = Pick<Finding, "severity" | "message" | "file" | "line" | "column"> & { title: string };

function encodeData(text: string): string {
  return escapeLines(text).replaceAll("%", "%25").replaceAll("\n", "%0A");
}

function encodeProperty(text: string): string {
  return encodeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

/** GitHub finds an annotation's file from the root of the checkout, wherever the step ran. */
function checkoutPath(file: string, cwd: string): string {
  return posixPath(path.relative(process.env.GITHUB_WORKSPACE || cwd, path.resolve(cwd, file)));
}

/** One workflow command, which GitHub Actions shows beside the line. */
export function githubAnnotation({ severity, title, message, file, line, column }: Annotation, cwd: string): string {
  const place = file === "<stdin>" ? {} : { file: checkoutPath(file, cwd), line, col: column };
  const properties = Object.entries({ ...place, title }).map(([key, value]) => `${key}=${encodeProperty(`${value}`)}`);
  return `::${severity === "info" ? "notice" : severity} ${properties.join(",")}::${encodeData(message)}`;
}
