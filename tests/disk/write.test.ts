import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { stagingName } from "../../src/disk/staging.js";
import { writeFiles } from "../../src/disk/write.js";
import { refusalFor } from "../../src/generate/guard.js";
import { MODULE_HEADER } from "../../src/read/options.js";
import { exportTools, targetNames } from "../../src/targets/index.js";
import { makeProject } from "../support/project.js";

function project(files) {
  const cwd = makeProject(files);
  const at = (name) => path.join(cwd, name);
  return {
    at,
    write: (wanted) =>
      writeFiles(
        Object.entries(wanted).map(([name, content]) => ({ file: at(name), content })),
        cwd,
      ),
    read: (name) => fs.readFileSync(at(name), "utf8"),
    names: () => fs.readdirSync(cwd).filter((name) => !["node_modules", "package.json"].includes(name)),
  };
}

afterEach(() => vi.restoreAllMocks());

describe("writeFiles", () => {
  it("leaves unchanged text untouched, in a CRLF checkout too, and compares bytes exactly", () => {
    const { at, write, read } = project({ same: "a\n", crlf: "a\r\nb\r\n", bytes: "a\r\n" });
    const { ino } = fs.statSync(at("same"));
    const wanted = { same: "a\n", crlf: "a\nb\n", bytes: Buffer.from("a\n"), "new/deep/file": "x" };
    expect(write(wanted)).toEqual([at("bytes"), at("new/deep/file")]);
    expect([fs.statSync(at("same")).ino, read("crlf"), read("new/deep/file")]).toEqual([ino, "a\r\nb\r\n", "x"]);
  });

  it.skipIf(process.platform === "win32")("keeps links, dangling ones too, and modes", () => {
    const { at, write, read } = project({ "real/a": "old" });
    fs.chmodSync(at("real/a"), 0o666);
    fs.symlinkSync("real/a", at("link"));
    fs.symlinkSync("real/later/b", at("dangling"));
    write({ link: "new", dangling: "made" });
    expect([fs.readlinkSync(at("link")), fs.readlinkSync(at("dangling"))]).toEqual(["real/a", "real/later/b"]);
    expect([read("real/a"), read("real/later/b"), fs.statSync(at("real/a")).mode & 0o777]).toEqual([
      "new",
      "made",
      0o666,
    ]);
  });

  it.each([
    ["a/below", "part of its path is a file"],
    ["folder", "it is a folder"],
    ["loop", "its symbolic links form a loop"],
  ])("changes nothing when %s cannot be written", (name, cause) => {
    const { at, write, read, names } = project({ a: "old", "folder/x": "" });
    fs.symlinkSync("loop", at("loop"));
    expect(() => write({ a: "new", "made/b": "new", [name]: "x" })).toThrow(`cannot write ${name}: ${cause}`);
    expect([read("a"), names()]).toEqual(["old", ["a", "folder", "loop"]]);
  });

  it("puts earlier files back when a later rename fails", () => {
    const { at, write, read, names } = project({ a: "old", c: "old" });
    const rename = fs.renameSync;
    vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if (to === at("c")) throw Object.assign(new Error("busy"), { code: "EBUSY" });
      rename(from, to);
    });
    expect(() => write({ a: "new", b: "new", c: "new" })).toThrow("cannot write c: another program is using it");
    expect([read("a"), read("c"), names()]).toEqual(["old", "old", ["a", "c"]]);
  });

  it("spares the staged file of a living run and of another machine, until it is old", () => {
    const { at, write, names } = project({ ".toolgen-elsewhere-99999999-a.tmp": "", ".toolgen-notes.tmp": "" });
    fs.writeFileSync(stagingName(at("a")), "");
    write({ a: "1" });
    expect(names()).toHaveLength(4);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
    write({ a: "1" });
    expect(names()).toEqual([".toolgen-notes.tmp", "a"]);
  });
});

describe("the overwrite guard", () => {
  const { at } = project({});
  const allows = (content, kind = "definitions", name = "out.json") => {
    fs.writeFileSync(at(name), content);
    return refusalFor(at(name), kind) === undefined;
  };
  const tool = {
    name: "a",
    description: "Has ] in it.",
    input: { type: "object", properties: {}, additionalProperties: false },
  };

  it.each(targetNames)("allows %s definitions, cut off anywhere or in conflict", (target) => {
    const text = JSON.stringify(exportTools([tool], target, { strict: false }).definitions, null, 2);
    for (let end = 0; end <= text.length; end++) expect(allows(text.slice(0, end)), text.slice(0, end)).toBe(true);
    expect(allows(`<<<<<<< HEAD\r\n${text}\r\n=======\r\n[]\r\n>>>>>>> main\r\n`)).toBe(true);
    expect(allows(Buffer.from(`\uFEFF${text}`, "utf16le"))).toBe(true);
    expect(allows(Buffer.from(`${text.slice(0, -1)}é`).subarray(0, -1))).toBe(true);
    expect(allows(text, "module")).toBe(false);
  });

  it.each([
    '{ "name": "app", "scripts": {} }',
    "export const inputSchema = 1;",
    '[{ "name": "Ann" }, { "name": "Bo" }]',
    '[{ "id": 1, "name": "a", "parameters": [] }]',
    '["a", "b"]',
    "[1, 2]",
    "[section]\nkey = 1",
    "[link](to)",
    "[{a: 1}]",
    "[// notes\n1]",
    '{ "tools": [{ "name": "a", "inputSchema": {} }] }',
    `${MODULE_HEADER}\n`,
  ])("refuses %j", (content) => {
    expect(allows(content)).toBe(false);
  });

  it("allows bare names only in a file that is named for tools", () => {
    expect(allows('[{ "name": "old" }]', "definitions", "tools.json")).toBe(true);
    expect(allows('[{ "name": "saw", "price": 5 }]', "definitions", "tools.json")).toBe(false);
  });

  it("allows a module only under toolgen's header", () => {
    expect(allows(`\uFEFF${MODULE_HEADER}\r\nbroken(`, "module")).toBe(true);
    expect(allows(`<<<<<<< HEAD\n${MODULE_HEADER}\n=======\n`, "module")).toBe(true);
    expect(allows(`export const header = "${MODULE_HEADER}";`, "module")).toBe(false);
    expect(refusalFor(at("node_modules"), "module")).toBe("it is a folder");
  });
});
