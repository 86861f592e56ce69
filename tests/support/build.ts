import { execFileSync } from "node:child_process";

// Test projects import "toolgen" and run its bin, so both must be built from the current source.
export default function build() {
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
