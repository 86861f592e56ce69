import type { Report } from "../../model/finding.js";
import { type Offer, offerKey } from "../../model/offer.js";
import type { Location } from "../../model/tool.js";
import { toolDoc } from "../doc/tool-doc.js";
import { locationAt, locationOf } from "../location.js";
import type { LinkTarget } from "../options.js";
import { keyName } from "../types/symbols.js";
import type { ts } from "../typescript.js";
import { type DecoratorContext, resolveDecorator } from "./decorators.js";
import { type HandlerLocation, locateHandler, type MarkError, misplaced } from "./handler.js";
import type { Mark } from "./marks.js";
import { offerOf } from "./offer.js";
import { readSettings, type ToolSettings } from "./settings.js";

/** A mark that is a tool, with all that is known before its types are read. */
export interface Identity extends LinkTarget {
  mark: Mark;
  place: HandlerLocation;
  settings: ToolSettings;
  at: Location;
  offer?: Offer;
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
