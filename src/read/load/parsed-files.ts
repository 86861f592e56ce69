import type { Resolver } from "../project/resolver.js";
import { internals, isLibFile, readLibFile, ts } from "../typescript.js";

/** Syntax trees that outlive one read, so that a rebuild parses only what changed. */
export type SyntaxCache = Map<string, ts.SourceFile>;

/** Parses each file once, for the dependency walk and the compiler alike. */
export class ParsedFiles {
  constructor(
    private readonly resolver: Resolver,
    private readonly cache: SyntaxCache,
  ) {}

  text(file: string): string | undefined {
    return isLibFile(file) ? readLibFile(file) : this.resolver.disk.read(file);
  }

  get(file: string): ts.SourceFile | undefined {
    const text = this.text(file);
    if (text === undefined) return undefined;
    const impliedNodeFormat = isLibFile(file) ? undefined : this.resolver.formatOf(file);
    const known = this.cache.get(file);
    if (known?.text === text && known.impliedNodeFormat === impliedNodeFormat) return known;
    const options: ts.CreateSourceFileOptions = {
      languageVersion: ts.ScriptTarget.ESNext,
      impliedNodeFormat,
      setExternalModuleIndicator: internals.getSetExternalModuleIndicator(this.resolver.options),
      // Comments are read by toolgen's own parser. The compiler needs them only for the types of JavaScript.
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    };
    const parsed = ts.createSourceFile(file, text, options, !isLibFile(file));
    this.cache.set(file, parsed);
    return parsed;
  }
}
