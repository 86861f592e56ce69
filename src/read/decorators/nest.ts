// What a parameter's decorators say about where its value comes from. At run time, NestJS itself gives it.
import { editableLocationOf } from "../location.js";
import type { ReadContext, Services } from "../types/context.js";
import type { Site } from "../types/draft.js";
import { isPrimitive } from "../types/kinds.js";
import { declarationsOf } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { decoratorName, decoratorsOf, type LibraryDecorator, libraryDecorators } from "./resolve.js";

const ARGUMENTS = new Set(["Param", "Query", "Body"]);
const RESPONSES = new Set(["Res", "Response", "Next", "UploadedFile", "UploadedFiles", "RawBody"]);
/** They do not show where a value comes from. The first is any function that calls on Nest. */
const NEUTRAL = new Set(["", "Inject", "Optional"]);

const isNest = ({ library, name }: LibraryDecorator): boolean => library === "@nestjs/common" && !NEUTRAL.has(name);

export interface NestParameter {
  /** Otherwise Nest fills it from the request. */
  isArgument: boolean;
  /** A pipe gives it a value where the call has none. */
  isOptional: boolean;
  /** Pipes are given its class. Of a body such as `Partial<User>` or `User[]`, a ValidationPipe checks nothing. */
  isPiped: boolean;
}

/** In a declaration file, only its type shows that `createParamDecorator` made a decorator. */
function isBuiltCustom({ checker }: Services, node: ts.Decorator): boolean {
  const [signature] = ts.isCallExpression(node.expression)
    ? checker.getTypeAtLocation(node.expression.expression).getCallSignatures()
    : [];
  return signature?.parameters[0]?.name === "dataOrPipes";
}

export function nestParameter(services: Services, declaration: ts.Node | undefined): NestParameter | undefined {
  if (!declaration || !ts.isParameter(declaration) || !declaration.modifiers) return undefined;
  const [use] = libraryDecorators(services, declaration).filter(isNest);
  if (!use)
    return decoratorsOf(declaration).some((node) => isBuiltCustom(services, node))
      ? { isArgument: false, isOptional: false, isPiped: false }
      : undefined;
  const isOptional = use.args.some((pipe) => /\bDefaultValuePipe\b|\boptional:\s*true\b/.test(pipe.getText()));
  const type = services.checker.getNonNullableType(services.checker.getTypeAtLocation(declaration));
  const isClass = declarationsOf(type.getSymbol()).some(ts.isClassLike);
  const isPiped = use.name !== "Body" || isClass || isPrimitive(type) || !use.args.every(ts.isStringLiteralLike);
  return { isArgument: ARGUMENTS.has(use.name), isOptional, isPiped };
}

/** Reports the decorators whose work a call would skip, or that need an HTTP exchange. */
export function checkParameterDecorators(context: ReadContext, declaration: ts.Node | undefined, outer: Site): void {
  if (!declaration || !ts.isParameter(declaration) || !declaration.modifiers) return;
  const known = libraryDecorators(context, declaration);
  for (const node of decoratorsOf(declaration)) {
    const site = { ...outer, at: editableLocationOf(node) ?? outer.at };
    const use = known.find((one) => one.node === node && isNest(one));
    if (use && RESPONSES.has(use.name) && !/\bpassthrough:\s*true\b/.test(use.args[0]?.getText() ?? ""))
      context.report(
        "unsupported-signature",
        site,
        `${decoratorName(node)} needs an HTTP exchange of its own, which a tool's call does not have`,
        "take arguments and return the result instead; to set headers, write `@Res({ passthrough: true })`",
      );
    else if (!use && !isBuiltCustom(context, node))
      context.report(
        "unapplied-decorator",
        site,
        `${decoratorName(node)} is not a decorator that toolgen runs, so the model would send this parameter unchecked`,
        "write any limit as a tag such as @maximum, or hide the parameter with @inject; then add `@toolgen-ignore unapplied-decorator`",
        true,
      );
  }
}
