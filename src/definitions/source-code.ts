import { CouldNotRun } from "../support/could-not-run.js";
import { messageAt } from "../syntax/locator.js";
import { isYaml } from "../syntax/yaml.js";

const SHELL = "this is a shell command, not JSON or YAML; give only the request's body, or the reply that it prints";
const CURL_LOG = "this is the log of curl --verbose; save the reply alone, with curl -o FILE or curl -i";
const SCRIPT =
  "this is JavaScript or TypeScript, not JSON or YAML; print the definitions with JSON.stringify, or mark the functions with @tool and run toolgen gen";
const PYTHON =
  "this is Python, not JSON or YAML; print the definitions with json.dumps(tools), or an SDK's object with its model_dump_json()";
const OTHER_TEXT =
  "this does not start as JSON or YAML definitions do; give them alone, without the code or text around them";

/** How each language starts. The first match wins, since `name = ` and `name(` fit more than one. */
const STARTS: readonly [RegExp, string][] = [
  [/^(?:[$%>] |PS\b.*> )?(?:curl(?:\.exe)?|wget|https?|npx|echo|cat|aws|Invoke-\w+|irm)\s+[^\s=:]/, SHELL],
  [/^(?:\$ \w|\$\w+ *=|set -\w|(?:export +)?[A-Z_\d]+=(?:["'$]|[\w./-]+(?:\s|$)))/, SHELL],
  [/^(?:\* +(?:Trying|Host|Connected)|> (?:GET|POST) |< HTTP\/|% Total )/, CURL_LOG],
  [
    /^(?:(?:const|let|var) +[\w${[]|export +\w|interface +\w|(?:async +)?function[ *]|module\.exports|import +(?:["'{*]|.* from +["']))/,
    SCRIPT,
  ],
  [
    /^(?:import +\w|from +[\w.]+ +import |(?:async +)?def +\w|class +\w+[(:]|@\w|>>> |"""|(?:try|with .*|for .* in .*|if __.*):\s)/,
    PYTHON,
  ],
  [/^(?:await +)?[\w.]+(?:\(| *= *[[{])(?=[\s\S]*(?:\) *=>|\bz\.\w+\())/, SCRIPT],
  // An assignment, a call or an object as it prints, and a dict as it prints.
  [
    /^(?:[A-Za-z_][\w.]*(?:: *[\w.]+(?:\[[\w.,[\]| ]*\])?)? *=[^=]|[[(\s]*(?:await +)?[A-Za-z_][\w.]*\(|[[(\s]*\{\s*')/,
    PYTHON,
  ],
];
const SPACE_OR_COMMENT = /\s+|(?:#|\/\/).*|\/\*[\s\S]*?\*\//y;
/** In YAML, `description: x = 1` is a key with its text. */
const YAML_TEXT = /^\w+: +(?!(?:[\w.]+\[.*\]|list|dict|\w*[A-Z]\w*) *= *[[{(])/;
/** The JSON parser has a better message for a character that is invisible or typographic. */
const FOR_JSON_PARSER = /^(?:[[{"/]|[^!-~]|$|(?:-?\d+(?:\.\d+)?|true|false|null)(?:\s|$))/;

/** Throws if the text is a program, a command or prose. Its syntax errors as JSON would only mislead. */
export function refuseSourceCode(text: string, name: string): void {
  let offset = 0;
  SPACE_OR_COMMENT.lastIndex = 0;
  while (SPACE_OR_COMMENT.test(text)) offset = SPACE_OR_COMMENT.lastIndex;
  const start = text.slice(offset, offset + 300);
  if (YAML_TEXT.test(start)) return;
  const language = STARTS.find(([pattern]) => pattern.test(start))?.[1];
  if (!language && (isYaml(text) || FOR_JSON_PARSER.test(start))) return;
  throw new CouldNotRun(messageAt(text, name, offset, language ?? OTHER_TEXT));
}
