// The compiler's `lib.*.d.ts` files, as the package ships them.

/** Only a comment that has its lines to itself, so that no string is mistaken for one. */
const COMMENT = /^[ \t]*\/\*(?:[^*]|\*(?!\/))*\*\/[ \t]*\r?\n/gm;

/** Half of ES2015's library. Neither the checker nor the other half needs it, so only a type that names it does. */
const RARELY_NAMED = /^(?:(?!Uint8Array)(?:Int|Uint|Float)\d|DataView|Proxy|Reflect$|Math$|JSON$)/;

/** ES2015's library in one file, for signatures that name only what src/read/load/basic-lib.ts lists. */
function basicLibrary(ts, texts) {
  const parsed = new Map();
  const pending = new Set(["lib.es2015.d.ts"]);
  for (const name of pending) {
    parsed.set(name, ts.createSourceFile(name, texts.get(name), ts.ScriptTarget.ESNext));
    for (const { fileName } of parsed.get(name).libReferenceDirectives) pending.add(ts.libMap.get(fileName));
  }
  const nameOf = (statement) => (statement.name ?? statement.declarationList.declarations[0].name).text;
  const inCompilerOrder = [...new Set(ts.libMap.values())].flatMap((name) => parsed.get(name) ?? []);
  return inCompilerOrder
    .flatMap((file) =>
      file.statements.filter((node) => !RARELY_NAMED.test(nameOf(node))).map((node) => node.getText(file)),
    )
    .join("\n");
}

/** By their paths below dist/. The reader never shows a comment of the library. */
export function libraryFiles({ ts, getLibFiles }) {
  const texts = new Map(getLibFiles().map(({ fileName, text }) => [fileName, text.replace(COMMENT, "")]));
  texts.set("lib.basic.d.ts", basicLibrary(ts, texts));
  return [...texts].map(([name, text]) => [`typescript/lib/${name}`, text]);
}
