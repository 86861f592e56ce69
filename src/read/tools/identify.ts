import type { Report } from "../../model/finding.js";
import { offerKey, type ResourceOrPrompt } from "../../model/resource-or-prompt.js";
import type { Location } from "../../model/tool.js";
import { toolDoc } from "../doc/tool-doc.js";
import { locationAt, locationOf } from "../location.js";
import type { LinkTarget } from "../options.js";
import type { Services } from "../types/context.js";
import { importOf, keyName, symbolAt } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { type HandlerLocation, locateHandler, type MarkError, misplaced } from "./handler.js";
import type { Mark } from "./marks.js";
import { offerOf } from "./offer.js";
import { readSettings, type ToolSettings } from "./settings.js";

type DecoratorContext = Pick<Services, "checker" | "isToolgen" | "requestWiderLoad">;

/** toolgen's decorator, with the options that it was given. */
interface ResolvedDecorator {
  options: ts.Expression | undefined;
}

function usesToolDecorator(checker: ts.TypeChecker, node: ts.Node): boolean {
  const imported = ts.isIdentifier(node) ? importOf(checker, node) : undefined;
  if (imported?.from.text === "toolgen" && imported.name === "tool") return true;
  return node.forEachChild((child) => usesToolDecorator(checker, child)) === true;
}

/** Follows a decorator through imports and constants. Undefined if it is not toolgen's. */
function resolveDecorator(
  context: DecoratorContext,
  expression: ts.Expression,
  around: ts.Node[] = [],
): ResolvedDecorator | MarkError | undefined {
  const { checker, isToolgen, requestWiderLoad } = context;
  const call = ts.isCallExpression(expression) ? expression : undefined;
  const callee = call?.expression ?? expression;
  if (!ts.isIdentifier(callee) && !ts.isPropertyAccessExpression(callee)) return undefined;
  const symbol = symbolAt(checker, callee);
  const [declaration] = symbol?.declarations ?? [];
  if (!symbol || !declaration) {
    requestWiderLoad();
    // A decorator imported from another package is ignored, even if that package is not installed.
    const from = importOf(checker, callee)?.from.text;
    if (from !== undefined && from !== "toolgen" && !from.startsWith(".")) return undefined;
    return {
      rule: "unresolved-type",
      message: `the decorator \`${callee.getText()}\` cannot be found, so it is not known whether this is a tool`,
      hint: 'install toolgen in the project, and write `import { tool } from "toolgen"`',
    };
  }
  if (symbol.name === "tool" && isToolgen(declaration.getSourceFile().fileName)) return { options: call?.arguments[0] };
  const { initializer } = declaration as ts.VariableDeclaration;
  const aliased =
    initializer && !around.includes(expression)
      ? resolveDecorator(context, initializer, [...around, expression])
      : undefined;
  if (aliased) return "rule" in aliased ? aliased : { options: call?.arguments[0] ?? aliased.options };
  if (!usesToolDecorator(checker, declaration)) return undefined;
  return misplaced(
    `\`${callee.getText()}\` applies @tool when the program runs, and \`gen\` does not run it`,
    "put @tool on the method itself, or keep fixed options in a constant: `const readOnly = tool({ readOnly: true })`",
  );
}

/** A mark that is a tool, with all that is known before its types are read. */
export interface Identity extends LinkTarget {
  mark: Mark;
  place: HandlerLocation;
  settings: ToolSettings;
  at: Location;
  offer?: ResourceOrPrompt;
}

export interface IdentifyContext extends DecoratorContext {
  naming: "snake_case" | undefined;
  reports: Report[];
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|-/gu, "_").toLowerCase();
}

export function identify(context: IdentifyContext, mark: Mark): Identity | undefined {
  const { node, comment, tag } = mark;
  const file = node.getSourceFile();
  const at = locationOf(node);
  const refuse = (error: MarkError, where: Location): undefined => void context.reports.push({ ...error, ...where });
  const [decorator, ours] =
    mark.decorators
      .map((node) => [node, resolveDecorator(context, node.expression)] as const)
      .find(([, verdict]) => verdict) ?? [];
  if (ours && "rule" in ours) return refuse(ours, locationOf(decorator ?? node));
  if (!decorator && !tag) return undefined;

  const place = locateHandler(context.checker, node, decorator !== undefined);
  if ("rule" in place) {
    const markedAt = decorator ? locationOf(decorator) : tag && locationAt(file, tag.position);
    return refuse(place, place.rule === "misplaced-tool" && markedAt ? markedAt : at);
  }
  const settings = readSettings(context.checker, file, toolDoc(comment, file, () => undefined).tags, ours?.options);
  const ownName = place.name && context.naming ? snakeCase(place.name) : place.name;
  const offer = offerOf(mark, ownName);
  if (offer && "rule" in offer) return refuse(offer, locationAt(file, tag?.position ?? 0));
  if (offer) {
    // Views and middleware take it for a tool that changes nothing.
    settings.annotations = { readOnlyHint: true, ...settings.annotations };
    return { mark, place, settings, at, offer, published: offerKey(offer), file: file.fileName, linkNames: [] };
  }
  const published = settings.name ?? ownName;
  if (published === undefined) {
    const hint = "name the function, or write `@tool its_name`";
    return refuse(misplaced("the function has no name for the tool to take", hint), at);
  }
  const declared = keyName(node as ts.NamedDeclaration) ?? place.name ?? published;
  const owners = [place.method?.className, place.exportPath.slice(0, place.method ? undefined : -1).join(".")].filter(
    Boolean,
  );
  const linkNames = [declared, place.name ?? declared, ...owners.map((owner) => `${owner}.${declared}`)];
  return { mark, place, settings, at, published, file: file.fileName, linkNames };
}
