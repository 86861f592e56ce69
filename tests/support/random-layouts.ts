// Random projects whose interfaces are declared, added to and reached in every way that TypeScript allows.
import fc from "fast-check";
import { expect } from "vitest";
import { read } from "./read.js";

const inGlobalScope = {
  script: (code) => `declare ${code}`,
  module: (code) => `export {};\ndeclare global {\n  ${code}\n}`,
  block: (code, id) => `declare module "host${id}" {\n  global {\n    ${code}\n  }\n}`,
};
const GLOBAL_SCOPES = Object.keys(inGlobalScope);

/** For each home of an interface: the module that exports it or the namespace that it is in. */
const HOMES = {
  file: { module: (index) => `./m${index}.js` },
  package: { module: (index) => `package${index}` },
  block: { module: () => "shared" },
  exportEquals: { module: () => "assigned" },
  global: { namespace: [] },
  namespace: { namespace: ["Space"] },
  inner: { namespace: ["Space", "Inner"] },
};

const part = fc.record({
  scope: fc.constantFrom(...GLOBAL_SCOPES),
  isInstalled: fc.boolean(),
  isShort: fc.boolean(),
  uses: fc.array(fc.record({ offset: fc.nat(3), way: fc.nat(5) }), { maxLength: 2 }),
});

const layouts = fc.array(
  fc.record({ home: fc.constantFrom(...Object.keys(HOMES)), parts: fc.array(part, { minLength: 1, maxLength: 2 }) }),
  { minLength: 3, maxLength: 7, size: "max" },
);

/** The files of a layout, and the properties that the schema of its one tool must have somewhere. */
function projectOf(layout) {
  const files = {
    "blocks.d.ts": `declare module "shared" {}\ndeclare module "passed" { export * from "shared"; }
      declare module "assigned" { namespace inside { const value: 1 } export = inside; }`,
  };
  const installed = [];
  const used = layout.map(() => []);
  const keys = layout.map(() => []);

  /** How `from` spells the interface `index`. It adds to `imports` where it may. */
  function spell(index, way, from, imports) {
    const { home } = layout[index];
    const { module, namespace } = HOMES[home];
    const name = `T${index}`;
    const isInScope = (home === "block" && from.home === home) || (home === "namespace" && from.home === "inner");
    if (way % 2 === 0 && (isInScope || (namespace && from.home === home))) return name;
    if (namespace) return [...namespace, name].join(".");
    const barrel = home === "file" ? `./barrel${index}.js` : home === "block" ? "passed" : undefined;
    if (home === "file") files[`barrel${index}.ts`] = `export * from "./m${index}.js";`;
    const plain = (way > 2 && barrel) || module(index);
    const specifier = plain.startsWith(".") && from.isInstalled ? `../../${plain.slice(2)}` : plain;
    if (!imports || way % 3 === 0 || (from.isBlock && plain.startsWith("."))) return `import("${specifier}").${name}`;
    const local = `Local${imports.length}`;
    imports.push(`import type ${way % 3 === 1 ? `{ ${name} as ${local} }` : `* as ${local}`} from "${specifier}";`);
    return way % 3 === 1 ? local : `${local}.${name}`;
  }

  for (const [index, { home, parts }] of layout.entries()) {
    for (const [at, { scope, isShort, uses, ...rest }] of parts.entries()) {
      const id = `${index}_${at}`;
      const { module, namespace } = HOMES[home];
      const isFirst = at === 0;
      const isOwnModule = isFirst && (home === "file" || home === "package");
      const isInstalled = isOwnModule ? home === "package" : rest.isInstalled && home !== "file";
      const isBlock = !namespace && !isOwnModule && (isFirst || (home === "block" && isShort));
      const imports = namespace && scope !== "module" ? undefined : [];
      const members = [`key${id}: 1;`];
      keys[index].push(`key${id}`);
      for (const { offset, way } of uses.filter((use) => index + 1 + use.offset < layout.length)) {
        const target = index + 1 + offset;
        used[index].push(target);
        members.push(`use${id}_${members.length}: ${spell(target, way, { home, isInstalled, isBlock }, imports)};`);
      }
      const code = `interface T${index} { ${members.join(" ")} }`;
      const head = imports?.join("\n") ?? "";
      let text = `${head}\nexport ${code}`;
      if (namespace) {
        const paths = isShort && namespace.length > 0 ? [namespace.join(".")] : namespace;
        const nested = paths.reduceRight((inner, name) => `namespace ${name} { ${inner} }`, code);
        text = `${head}\n${inGlobalScope[scope](nested, id)}`;
      } else if (home === "exportEquals" && isFirst) {
        text = `declare module "holder${id}" { ${head.replaceAll("\n", " ")} export ${code} }`;
        files["blocks.d.ts"] = files["blocks.d.ts"]
          .replace("const value", `export import T${index} = holder${id}.T${index}; $&`)
          .replace("namespace inside", `import * as holder${id} from "holder${id}"; $&`);
      } else if (isBlock) text = `declare module "shared" { ${head.replaceAll("\n", " ")} ${code} }`;
      else if (!isOwnModule) {
        const target = home === "exportEquals" ? `holder${index}_0` : module(index);
        text = `${head}\nexport {};\ndeclare module "${target}" { ${code} }`;
      }
      const folder = isOwnModule ? `package${index}` : `part${id}`;
      if (isInstalled && !isOwnModule) installed.push(`import "${folder}";`);
      files[isInstalled ? `node_modules/${folder}/index.d.ts` : isOwnModule ? `m${index}.ts` : `${folder}.d.ts`] = text;
    }
  }
  // A script is no module, so it is reached as a package's types are.
  files["main.d.ts"] = installed.map((line) => line.replace(/import (.*);/, "/// <reference types=$1 />")).join("\n");
  const imports = [];
  const type = spell(0, layout.length, {}, imports);
  files["tools.ts"] = `${imports.join("\n")}\n/** @tool */ export function f(value: ${type}) {}`;
  const reached = new Set([0]);
  for (const index of reached) for (const next of used[index]) reached.add(next);
  return { files, keys: [...reached].flatMap((index) => keys[index]).sort() };
}

export function checkLayouts(seed, numRuns) {
  const tsconfig = { compilerOptions: { strict: true, module: "preserve", lib: ["es2023"], types: [] } };
  const property = fc.property(layouts, (layout) => {
    const { files, keys } = projectOf(layout);
    const { tools, reports, loaded } = read({ ...files, "tsconfig.json": tsconfig });
    const found = [...new Set(JSON.stringify(tools[0].input).match(/key\d+_\d/g))].sort();
    const expected = { reports: [], found: keys, loaded: "narrow" };
    expect({ reports, found, loaded }, JSON.stringify(files, null, 1)).toEqual(expected);
  });
  fc.assert(property, { seed, numRuns });
}
