import type { Report } from "../../model/finding.js";
import type { Location } from "../../model/tool.js";
import { toolDoc } from "../doc/tool-doc.js";
import { locationAt, locationOf } from "../location.js";
import { keyName } from "../types/symbols.js";
import type { ts } from "../typescript.js";
import { type Recognising, recognise } from "./decorators.js";
import { type Place, placeOf, type Refusal } from "./handler.js";
import type { LinkTarget } from "./links.js";
import type { Mark } from "./marks.js";
import { readSettings, type Settings } from "./settings.js";

/** A mark that is a tool, with all that is known before its types are read. */
export interface Identity extends LinkTarget {
  mark: Mark;
  place: Place;
  settings: Settings;
  at: Location;
}

export interface Identifying extends Recognising {
  naming: "snake_case" | undefined;
  reports: Report[];
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|-/gu, "_").toLowerCase();
}

export function identify(context: Identifying, mark: Mark): Identity | undefined {
  const { node, comment, tag } = mark;
  const file = node.getSourceFile();
  const at = locationOf(node);
  const refuse = (refusal: Refusal, where: Location): undefined => void context.reports.push({ ...refusal, ...where });
  const [decorator, ours] =
    mark.decorators
      .map((node) => [node, recognise(context, node.expression)] as const)
      .find(([, verdict]) => verdict) ?? [];
  if (ours && "rule" in ours) return refuse(ours, locationOf(decorator ?? node));
  if (!decorator && !tag) return undefined;

  const place = placeOf(context.checker, node, decorator !== undefined);
  if ("rule" in place) {
    const markedAt = decorator ? locationOf(decorator) : tag && locationAt(file, tag.position);
    return refuse(place, place.rule === "misplaced-tool" && markedAt ? markedAt : at);
  }
  const settings = readSettings(context.checker, file, toolDoc(comment, file, () => undefined).tags, ours?.options);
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
