// Finds a repeat that takes a backtracking engine exponential time. No pattern is run, and no clock is read.
import type * as Refa from "refa";
import type * as Analysis from "regexp-ast-analysis";
import type * as Scslre from "scslre";
import { requirePackage } from "../disk/require-package.js";
import { compilePattern } from "../schema/patterns.js";
import { getOrInsert } from "../support/groups.js";

type ParsedPattern = Scslre.ParsedLiteral;
type PatternBranch = ParsedPattern["pattern"]["alternatives"][number];
type Repeat = Scslre.SelfReport["quant"];

/** Only a repeated group can be exponential. Most patterns have none, and are spared loading the libraries. */
const REPEATED_GROUP = /\)(?:[*+]|\{\d+,\}|\{(?:\d+,)?\d{2,}\})/;
/** From this many rounds on, a repeat is as bad as an endless one. */
const MANY_ROUNDS = 20;
/** Bounds on the work for one pattern. Past them it is not judged. */
const MOST_STATES = 2000;
const LONGEST_ANALYSED = 2000;

/** Each repeat and each list of alternatives, at any depth outside lookarounds. */
function* constructsIn(alternatives: PatternBranch[]): Generator<Repeat | PatternBranch[]> {
  yield alternatives;
  for (let element of alternatives.flatMap(({ elements }) => elements)) {
    if (element.type === "Quantifier") {
      yield element;
      element = element.element;
    }
    if (element.type === "Group" || element.type === "CapturingGroup") yield* constructsIn(element.alternatives);
  }
}

/** Whether one text can pass through the repeat in two ways: by two alternatives, or as one round and as several. */
function matchesInTwoWays({ element }: Repeat, parsed: ParsedPattern): boolean {
  if (element.type !== "Group" && element.type !== "CapturingGroup") return false;
  const { JS, NFA, isDisjointWith, TooManyNodesError } = requirePackage("refa") as typeof Refa;
  const parser = JS.Parser.fromAst(parsed);
  const limited = (): Refa.NFA.LimitedNodeFactory => new NFA.LimitedNodeFactory(MOST_STATES);
  // Paths through an assertion or a backreference are left out, so an overlap that is found is a real one.
  const textsOf = (part: PatternBranch | typeof element): Refa.NFA => {
    const { expression, maxCharacter } = parser.parseElement(part, {
      assertions: "disable",
      backreferences: "disable",
    });
    const texts = NFA.fromRegex(expression, { maxCharacter }, {}, limited());
    texts.withoutEmptyWord();
    return texts;
  };
  const overlap = (a: Refa.NFA, b: Refa.NFA): boolean => !isDisjointWith(a, b, MOST_STATES);
  const hasOverlap = (choices: PatternBranch[]): boolean =>
    choices.length > 1 && choices.map(textsOf).some((a, at, all) => all.slice(0, at).some((b) => overlap(a, b)));
  try {
    const several = textsOf(element);
    several.quantify(2, Infinity, limited());
    if (overlap(textsOf(element), several)) return true;
    return [...constructsIn(element.alternatives)].some((part) => Array.isArray(part) && hasOverlap(part));
  } catch (error) {
    if (error instanceof TooManyNodesError) return false;
    throw error;
  }
}

/** An engine tries the other ways only if the match can fail after the repeat. */
function canFailAfter(repeat: Repeat, { flags }: ParsedPattern): boolean {
  const { getFirstCharAfter, getFirstConsumedChar } = requirePackage("regexp-ast-analysis") as typeof Analysis;
  const after = getFirstCharAfter(repeat, "ltr", flags);
  return !after.edge || !after.char.union(getFirstConsumedChar(repeat.element, "ltr", flags).char).isAll;
}

function findExplodingRepeat(source: string, flags: string): string | undefined {
  const { analyse } = requirePackage("scslre") as typeof Scslre;
  const { reports, parsed } = analyse({ source, flags }, { reportTypes: { Move: false } });
  // scslre finds what one repeated character sets off, as in `(a+)+`, but not `(\w|\d)+` or `((ab)+)+`.
  const report = reports.find(({ exponential }) => exponential);
  if (report) return report.type === "Self" ? report.parentQuant.raw : source;
  return [...constructsIn(parsed.pattern.alternatives)]
    .filter((part): part is Repeat => !Array.isArray(part) && part.max >= MANY_ROUNDS)
    .find((repeat) => canFailAfter(repeat, parsed) && matchesInTwoWays(repeat, parsed))?.raw;
}

const repeatsByPattern = new Map<string, string | undefined>();

/** The text of the part of a pattern that can take exponential time, if one is found. */
export function explodingRepeat(source: string): string | undefined {
  const pattern = source.length <= LONGEST_ANALYSED && REPEATED_GROUP.test(source) && compilePattern(source);
  if (!(pattern instanceof RegExp)) return undefined;
  return getOrInsert(repeatsByPattern, source, () => {
    try {
      return findExplodingRepeat(source, pattern.flags);
    } catch {
      // The libraries throw on syntax that they do not support, such as `(?i:...)`.
      return undefined;
    }
  });
}
