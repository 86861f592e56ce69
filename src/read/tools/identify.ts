import type { Report } from "../../schema/finding.js";
import type { Location } from "../../schema/tool.js";
import { toolDoc } from "../doc/tool-doc.js";
import { importedBy } from "../load/module-index.js";
import { locationAt, locationOf } from "../location.js";
import { keyName, symbolAt } from "../types/symbols.js";
import type { ts } from "../typescript.js";
import { type Place, placeOf, type Refusal } from "./handler.js";
import type { LinkTarget } from "./links.js";
import { decoratorName, type Mark } from "./marks.js";
import { readSettings, type Settings } from "./settings.js";

/** A mark that is a tool, with all that is known before its types are read. */
export interface Identity extends LinkTarget {
  mark: Mark;
  place: Place;
  settings: Settings;
  at: Location;
}

export interface Identifying {
  checker: ts.TypeChecker;
  naming: "snake_case" | undefined;
  isToolgen(file: string): boolean;
  doubt(): void;
  reports: Report[];
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|-/gu, "_").toLowerCase();
}

function isOurs({ checker, isToolgen, doubt }: Identifying, decorator: ts.Decorator): boolean | Refusal {
  const name = decoratorName(decorator);
  let symbol = name && symbolAt(checker, name);
  // `const action = tool` is the same decorator.
  const copied = (symbol?.valueDeclaration as ts.VariableDeclaration | undefined)?.initializer;
  if (copied) symbol = symbolAt(checker, copied) ?? symbol;
  if (symbol)
    return (
      symbol.name === "tool" && (symbol.declarations ?? []).some((node) => isToolgen(node.getSourceFile().fileName))
    );
  doubt();
  const first = decorator.expression.getFirstToken() ?? decorator.expression;
  const binding = checker.getSymbolAtLocation(first)?.declarations?.[0];
  const from = binding && importedBy(binding)?.from.text;
  // Another package's decorator is none of our business, installed or not.
  if (from !== undefined && from !== "toolgen" && !from.startsWith(".")) return false;
  const hint = 'install toolgen in the project, and write `import { tool } from "toolgen"`';
  return {
    rule: "unresolved-type",
    message: `the decorator \`${name?.text}\` cannot be found, so it is not known whether this is a tool`,
    hint,
  };
}

export function identify(context: Identifying, mark: Mark): Identity | undefined {
  const { node, comment, tag } = mark;
  const file = node.getSourceFile();
  const at = locationOf(node);
  const refuse = (refusal: Refusal, where: Location): undefined => void context.reports.push({ ...refusal, ...where });
  const verdicts = mark.decorators.map((decorator) => isOurs(context, decorator));
  const decorator = mark.decorators[verdicts.indexOf(true)];
  const unknown = verdicts.find((verdict) => typeof verdict === "object");
  if (unknown && !decorator) return refuse(unknown, locationOf(mark.decorators[verdicts.indexOf(unknown)] ?? node));
  if (!decorator && !tag) return undefined;

  const place = placeOf(context.checker, node, decorator !== undefined);
  if ("rule" in place) {
    const markedAt = decorator ? locationOf(decorator) : tag && locationAt(file, tag.position);
    return refuse(place, place.rule === "misplaced-tool" && markedAt ? markedAt : at);
  }
  const settings = readSettings(context.checker, file, toolDoc(comment, file, () => undefined).tags, decorator);
  const published = settings.name ?? (place.name && context.naming ? snakeCase(place.name) : place.name);
  if (published === undefined) {
    return refuse(
      {
        rule: "misplaced-tool",
        message: "the function has no name for the tool to take",
        hint: "name the function, or write `@tool its_name`",
      },
      at,
    );
  }
  const declared = keyName(node as ts.NamedDeclaration) ?? place.name ?? published;
  const owners = [place.method?.className, place.exportPath.slice(0, place.method ? undefined : -1).join(".")].filter(
    Boolean,
  );
  const spellings = [declared, place.name ?? declared, ...owners.map((owner) => `${owner}.${declared}`)];
  return { mark, place, settings, at, published, file: file.fileName, spellings };
}
