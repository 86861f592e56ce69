import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const MEMORY_PROBE = fileURLToPath(new URL("memory-probe.cjs", import.meta.url));

/** Runs Node to its end, and gives the whole process's time, its output and, if asked, its peak memory. */
export function runNode(args, { cwd, memory = false, statuses = [0] } = {}) {
  const started = performance.now();
  const { status, output, error } = spawnSync(
    process.execPath,
    [...(memory ? ["--require", MEMORY_PROBE] : []), ...args],
    {
      cwd,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    },
  );
  const ms = performance.now() - started;
  if (error) throw error;
  const [, stdout, stderr, peak] = output;
  if (!statuses.includes(status))
    throw new Error(`node ${args.slice(0, 4).join(" ")} exited with ${status}\n${stdout}${stderr}`);
  return { ms, mib: Number(peak) / 1024, status, stdout };
}

/** Runs the sides in turn, swapping who goes first, after one round that only warms the disk. Gives the pairs. */
export async function inTurn(rounds, ours, theirs) {
  const pairs = [];
  for (let round = 0; round <= rounds; round++) {
    const pair = round % 2 === 0 ? [await ours(), await theirs()] : [await theirs(), await ours()].reverse();
    if (round > 0) pairs.push(pair);
  }
  return pairs;
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** One row of the report. The ratio is the median of each round's own, which cancels slow drift in the machine. */
export function compare(pairs, key) {
  const ratios = pairs.map(([ours, theirs]) => ours[key] / theirs[key]);
  return {
    key,
    ours: median(pairs.map(([ours]) => ours[key])),
    theirs: median(pairs.map(([, theirs]) => theirs[key])),
    ratio: median(ratios),
    range: [Math.min(...ratios), Math.max(...ratios)],
  };
}
