import type { Resolver } from "../project/resolver.js";
import { internals, isJavaScript, isLibFile, LIB_FOLDER, PARSING, readLibFile, ts } from "../typescript.js";
import { BASIC_LIB, readBasicLib } from "./basic-lib.js";

const TYPE_TAGS =
  /^(?:param|arg|argument|prop|property|returns?|type|typedef|callback|template|this|overload|import|satisfies|enum|class|constructor|extends|augments|implements|private|protected|public|readonly)$/;

/** Syntax trees that outlive one read, so that a rebuild parses only what changed. */
export type SyntaxCache = Map<string, ts.SourceFile>;

/**
 * The compiler ends a `@typedef` at the first tag that it does not know, and drops the properties after it. So it is
 * shown a text of the same length in which `@minimum` and the like are plain words.
 */
function withTypeTagsOnly(text: string): string {
  const hide = (tag: string, name: string): string => (TYPE_TAGS.test(name) ? tag : `_${name}`);
  return text.replace(/\/\*\*[\s\S]*?\*\//g, (comment) =>
    /@(?:param|prop)/.test(comment) ? comment.replace(/(?<=[\s*])@(\w+)/g, hide) : comment,
  );
}

/** Parses each file once, for the dependency walk and the compiler alike. */
export class ParsedFiles {
  constructor(
    private readonly resolver: Resolver,
    private readonly cache: SyntaxCache,
  ) {}

  text(file: string): string | undefined {
    if (file === `${LIB_FOLDER}/${BASIC_LIB}`) return readBasicLib();
    return isLibFile(file) ? readLibFile(file) : this.resolver.disk.read(file);
  }

  get(file: string): ts.SourceFile | undefined {
    const text = this.text(file);
    if (text === undefined) return undefined;
    const impliedNodeFormat = isLibFile(file) ? undefined : this.resolver.formatOf(file);
    const known = this.cache.get(file);
    if (known?.text === text && known.impliedNodeFormat === impliedNodeFormat) return known;
    const options: ts.CreateSourceFileOptions = {
      ...PARSING,
      impliedNodeFormat,
      setExternalModuleIndicator: internals.getSetExternalModuleIndicator(this.resolver.options),
    };
    const parsed = ts.createSourceFile(
      file,
      isJavaScript(file) ? withTypeTagsOnly(text) : text,
      options,
      !isLibFile(file),
    );
    parsed.text = text;
    this.cache.set(file, parsed);
    return parsed;
  }
}
