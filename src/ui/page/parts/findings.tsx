import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isAboutMeaning, type Severity } from "../../../model/rules.js";
import { countSeverity } from "../../../model/verdict.js";
import { countOf } from "../../../support/wording.js";
import type { ShownFinding } from "../../api.js";
import { Words } from "./notice.js";

const PAGE = 50;
const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

interface FindingsProps {
  findings: readonly ShownFinding[];
  /** Makes each finding's place a button. */
  onJump?: ((finding: ShownFinding) => void) | undefined;
  /** The findings are about one tool, whose name they need not repeat. */
  ofOneTool?: boolean | undefined;
}

function FindingItem({
  finding,
  onJump,
  ofOneTool,
}: Omit<FindingsProps, "findings"> & { finding: ShownFinding }): JSX.Element {
  const { severity, rule, message, hint, tool, path, file, line, excerpt } = finding;
  const subject = [!ofOneTool && tool, path].filter(Boolean).join(" › ");
  return (
    <li class={`finding ${severity}`}>
      <div class="finding-head">
        <span class={`badge ${severity}`}>{severity}</span>
        <code class="muted">{rule}</code>
        {onJump ? (
          <button type="button" class="link place" onClick={() => onJump(finding)}>
            line {line}
          </button>
        ) : (
          excerpt && <span class="muted place">{`${file}:${line}`}</span>
        )}
      </div>
      <p>
        {subject && <strong>{subject}: </strong>}
        <Words text={message} />
      </p>
      {excerpt && (
        <pre class="excerpt">
          {excerpt.before.trimStart()}
          <mark>{excerpt.token}</mark>
          {excerpt.after}
        </pre>
      )}
      {hint && (
        <p class="hint">
          <Words text={hint} />
        </p>
      )}
    </li>
  );
}

/** The gravest first, and otherwise in the order of the source. */
export function FindingList({ findings, ...rest }: FindingsProps): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  const ordered = SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity));
  return (
    <>
      <ul class="findings">
        {ordered.slice(0, shown).map((finding, at) => (
          <FindingItem key={at} finding={finding} {...rest} />
        ))}
      </ul>
      {findings.length > shown && (
        <button type="button" class="small" onClick={() => setShown(shown * 4)}>
          Show more ({findings.length - shown} left)
        </button>
      )}
    </>
  );
}

/** Such as "1 error, 2 warnings". */
export function tally(findings: readonly ShownFinding[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = countSeverity(findings, severity);
    return count > 0 ? countOf(count, severity === "info" ? "note" : severity) : [];
  });
  return counts.join(", ");
}

const HALVES = [
  { name: "Structure", isMeaning: false, clean: "Well formed" },
  { name: "Meaning", isMeaning: true, clean: "Nothing to add" },
];

/** Both halves of the check, each under its own heading. */
export function Findings({ findings, ...rest }: FindingsProps): JSX.Element {
  return (
    <>
      {HALVES.map(({ name, isMeaning, clean }) => {
        const own = findings.filter(({ rule }) => isAboutMeaning(rule) === isMeaning);
        return (
          <section key={name} class="half" aria-label={name}>
            <h3>
              {name} <span class={own.length > 0 ? "muted" : "clean"}>{tally(own) || clean}</span>
            </h3>
            {own.length > 0 && <FindingList findings={own} {...rest} />}
          </section>
        );
      })}
    </>
  );
}
