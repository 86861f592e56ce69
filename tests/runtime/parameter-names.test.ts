import vm from "node:vm";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { createToolset } from "../../src/runtime/index.js";
import { movedParameter } from "../../src/runtime/toolset/stale-module.js";

const moved = (source, names) => movedParameter(vm.runInNewContext(`(${source})`), names);

test.each([
  "function transfer(payee, payer) {}",
  "async function* (/* payer, */ payee, // who)\n payer) {}",
  'async (payee = [1, "),"], payer = 2) => 0',
  "({ transfer({ a, b }, payee, payer) {} }).transfer",
  "(first, second, payee, ...rest) => 0",
])("finds the moved parameter of %s", (source) => {
  expect(moved(source, ["payer", "payee"])).toMatch(/^paye[er]$/);
});

test.each([
  ["(payer, payee) => 0", ["payer", "payee"]],
  ["(sender, receiver) => 0", ["payer", "payee"]],
  ["({ payee, payer }) => 0", ["payer", "payee"]],
  ["payer => call(payee, payer)", ["payer", "payee"]],
  ["(payer = /,/, payee) => 0", ["payer", "payee"]],
  ["(payer = `,`, payee) => 0", ["payer", "payee"]],
  ["(function (payee, payer) {}).bind(null)", ["payer", "payee"]],
  ["function (...args) {}", ["context", "args"]],
  ["(a, b) => 0", ["b", "a"]],
  ["(file2, file22) => 0", ["file", "file2"]],
])("finds none in %s", (source, names) => {
  expect(moved(source, names)).toBeUndefined();
});

test("a class's field is checked as a method is, but not a subclass's own", () => {
  class Bank {
    move = (payee, payer) => [payee, payer];
  }
  const tool = { name: "move", input: {}, binding: { parameters: [] }, parameterNames: ["payer", "payee"] };
  const start = (bank) =>
    createToolset(
      { format: 2, strict: false, tools: [tool] },
      { move: { class: Bank, method: "move" } },
      { instances: [bank] },
    );
  expect(() => start(new Bank())).toThrow("The parameter payee of the tool move has changed its place");
  expect(start(new (class extends Bank {})()).names).toEqual(["move"]);
});

test("no minified function counts as changed", () => {
  const names = ["n", "e", "t", "r", "payer"];
  for (const order of [names, names.toReversed()]) {
    const { code } = transformSync(`(${order}) => [${order}].map(f)`, { minifyIdentifiers: true });
    expect(code).not.toContain("payer");
    expect(movedParameter(vm.runInNewContext(code), order)).toBeUndefined();
  }
});
