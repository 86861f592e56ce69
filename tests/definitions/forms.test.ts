import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { convert } from "../../src/convert/convert.js";
import { readDefinitions } from "../../src/definitions/read-definitions.js";
import { diff } from "../../src/diff/diff.js";
import { lint } from "../../src/lint/lint.js";
import { CouldNotRun } from "../../src/support/could-not-run.js";
import { mcpTool } from "../support/lint.js";
import { makeProject, toolgen } from "../support/project.js";

const json = (value) => JSON.stringify(value);
const pretty = (value) => JSON.stringify(value, null, 2);
const lines = (...values) => values.map((value) => `${json(value)}\n`).join("");
const namesIn = (text) => readDefinitions(text, "<stdin>").tools.map(({ name }) => name);
const converted = (text) => convert(text, { target: "mcp" });
const textAt = (text, { line, column }) => text.split(/\r\n?|\n/)[line - 1].slice(column - 1);
const serious = (text, options = {}) => lint(text, options).findings.filter(({ severity }) => severity !== "info");

const row = { type: "integer", description: "Counted from the front." };
const book = mcpTool({ row });
const pay = mcpTool({ row }, {}, { name: "pay_fare", description: "Charge a card. Use it last. Returns a receipt." });
const faulty = mcpTool({ row, meals: { type: "list", description: 'What to serve, such as "crème".' } });
const expected = mcpTool({ row, meals: { ...faulty.inputSchema.properties.meals, type: "array", items: {} } });
const reply = (tools, rest = {}) => ({ jsonrpc: "2.0", id: 2, result: { tools, ...rest } });
const request = (...tools) => ({ messages: [{ role: "user", content: "Hello." }], ...(tools.length > 0 && { tools }) });
const keyed = (tools) => Object.fromEntries(tools.map(({ name, ...rest }) => [name, rest]));
const HEADERS = "HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\ncontent-type: text/event-stream\r\n\r\n";
const OTHER_EVENTS = `: ping\n\nevent: endpoint\ndata: /messages?id=1\n\nid: 1\ndata:\n\ndata: ${json({ jsonrpc: "2.0", method: "notifications/message" })}\n\n`;

const FORMS = {
  YAML: (tools) => `# Ours\n${stringify(tools)}`,
  "YAML under a key": (tools) => stringify({ id: "set", data: "none", tools }),
  "YAML documents": (tools) => tools.map((tool) => `---\n${stringify(tool)}`).join(""),
  "YAML in Markdown": (tools) =>
    `Note: two.\n${tools.map((t) => `\`\`\`yaml\n${stringify(t)}\`\`\`\nNext.\n`).join("")}`,
  "YAML keyed by name": (tools) => stringify({ tools: keyed(tools) }),
  "an object keyed by name": (tools) => pretty(keyed(tools)),
  "a keyed object with a schema of its own": (tools) => pretty({ $schema: "a.json", version: 1, ...keyed(tools) }),
  "JSON after a comment": (tools) => `/*\nimport these with\ntools = load()\n*/\n${pretty(tools)}`,
  "an array on each line": (tools) => lines([tools[0]], tools, tools),
  "preference examples": (tools) =>
    lines(...[tools, tools].map((some) => ({ input: request(...some), preferred_output: [] }))),
  "a realtime session": (tools) => json({ type: "session.update", session: { tools } }),
  "both keys of a request": ([first, second]) => json({ ...request(first), functions: [second] }),
  "a training file": (tools) => lines(request(), request(tools[0]), request(...tools), request(), request(...tools)),
  "a batch file": (tools) => lines(...[[], tools, tools].map((some) => ({ custom_id: "a", body: request(...some) }))),
  "an array of examples": (tools) => pretty([{ query: "a", tools }, { query: "b" }, { query: "c", tools }]),
  "tools as JSON text": (tools) => lines(...[pretty(tools), "", json(tools)].map((text) => ({ id: 1, tools: text }))),
  "each tool as JSON text": (tools) => json(request(...tools.map(json))).replaceAll("è", "\\u00e8"),
  "an event stream": (tools) => `event: message\ndata: ${json(reply(tools))}\n\n`,
  "a stream with other events": (tools) => `${OTHER_EVENTS}data:${json(reply(tools))}\n\ndata: [DONE]\n`,
  "an event of many lines": (tools) => `${pretty(reply(tools)).replace(/^/gm, "data: ")}\n\n`,
  "an event that was laid out": (tools) => `event: message\ndata: ${pretty(reply(tools))}\n`,
  "a stream with headers": (tools) => `${HEADERS}event: message\r\ndata: ${json(reply(tools))}\r\n\r\n`,
  "JSON with headers": (tools) => HEADERS + json(reply(tools)),
  "all pages": ([first, second]) => lines(reply([first], { nextCursor: "b" }), reply([second])),
  "pages saved from Python": ([a, b]) => lines({ tools: [a], nextCursor: "b" }, { tools: [b], nextCursor: null }),
};

describe.each(Object.entries(FORMS))("%s", (form, write) => {
  test.each(["\n", "\r\n", "\r"])("with %j has the findings of plain JSON, at their places", (lineEnd) => {
    const text = write([faulty, pay]).replace(/\r?\n/g, lineEnd);
    const { findings } = lint(text);
    const unplaced = (list) => list.map(({ line: _line, column: _column, ...rest }) => rest);
    expect(unplaced(findings)).toEqual(unplaced(lint(json([faulty, pay])).findings));
    expect(findings.map((finding) => textAt(text, finding))).toEqual([expect.stringMatching(/^[\\"]*type\W+list/)]);
  });

  test("converts and compares as plain JSON does", () => {
    expect(converted(write([book, pay]))).toEqual({ ok: true, definitions: [book, pay], findings: [] });
    expect(diff(json([book, pay]), write([book, pay])).changes).toEqual([]);
  });

  test("is repaired in its own form, or left whole with its findings", () => {
    const text = write([faulty, pay]);
    if (form === "an event of many lines")
      return expect(() => lint(text, { fix: true })).toThrow(/changed nothing; repair it by hand/);
    if (form.endsWith("as JSON text"))
      return expect(lint(text, { fix: true })).toMatchObject({ fixed: text, findings: lint(text).findings });
    const { fixed } = lint(write([faulty, pay]), { fix: true });
    expect(converted(fixed).definitions).toEqual([expected, pay]);
    const rest = (text) => text.replace(/(?:data:|\\n|[\s\\",])+/g, "").replaceAll("items:{}", "");
    expect(rest(fixed)).toBe(rest(write([faulty, pay])).replaceAll("list", "array"));
    expect(fixed.match(/^data:/gm)).toEqual(write([faulty, pay]).match(/^data:/gm));
  });

  test("damaged, is read or refused, and nothing else", () => {
    const text = write([faulty, pay]);
    const piece = fc.constantFrom(..."{}[],:\"'\\\n\r -#*&|", "data:", "\n---\n", "\n```\n", "");
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(6), piece, (at, length, put) => {
        try {
          lint(text.slice(0, at) + put + text.slice(at + length), { fix: true, strict: true, target: "openai-chat" });
        } catch (error) {
          expect(error).toBeInstanceOf(CouldNotRun);
        }
      }),
      { seed: 4, numRuns: 10 },
    );
  });
});

describe("requests", () => {
  const other = { ...book, description: "Hold a seat. Use it first. Returns the ticket." };

  test("each version of a name is checked, and convert names the clash once", () => {
    const text = lines(request(book), request(faulty), request(book), request(faulty));
    expect(serious(text)).toMatchObject([{ rule: "invalid-schema", line: 2 }]);
    expect(converted(lines(request(book), request(other), request(other)))).toMatchObject({
      ok: false,
      findings: [{ rule: "duplicate-tool", line: 2, message: expect.stringMatching(/requests .*<stdin>:1:/) }],
    });
  });

  test("a fault of one request is reported in that request", () => {
    const text = lines(request(book), request(other), request(book, book), request(book, book));
    expect(serious(text)).toMatchObject([{ rule: "duplicate-tool", line: 3, message: expect.stringContaining(":3:") }]);
    expect(converted(lines(request(book), request(book, book))).ok).toBe(false);
  });

  test("the order of keys makes no new tool, but a digit that JavaScript drops does", () => {
    const reversed = Object.fromEntries(Object.entries(book).reverse());
    expect(converted(lines(request(book), request(reversed))).definitions).toEqual([book]);
    const line = (digit) => lines(request(mcpTool({ row: { const: 1 } }))).replace(":1", `:900719925474099${digit}`);
    expect(converted(line(2) + line(3)).findings.map(({ rule }) => rule)).toContain("duplicate-tool");
  });

  test("a tool converts once, whatever stands beside it in each request", () => {
    const { inputSchema, ...rest } = book;
    const plain = { ...rest, input_schema: inputSchema };
    const search = { type: "web_search" };
    const text = lines(request(plain, search), request({ ...plain, cache_control: {} }, search), request(book));
    expect(converted(text)).toMatchObject({
      definitions: [book],
      findings: [
        { message: expect.stringContaining("built-in") },
        { message: expect.stringContaining("cache_control") },
      ],
    });
  });

  test("what the reader finds in a repeated tool is reported once", () => {
    const line = lines(request({ ...book, title: 1 }, 7)).replace('"title"', '"title":0,"title"');
    expect(serious(line.repeat(3)).map(({ rule, line }) => `${line} ${rule}`)).toEqual([
      "1 duplicate-key",
      "1 unknown-shape",
      "1 unknown-shape",
    ]);
  });

  test("a line without tools is passed over, even with a name or a null", () => {
    const text = lines({ ...request(), name: "greeting" }, { ...request(), tools: null }, request(book));
    expect([namesIn(text), serious(text)]).toEqual([["book_seat"], []]);
  });

  test.each([{ tool: [book] }, { available_tools: [book] }, { tools: "[{'name': 'a'}]" }, { tools: 5 }])(
    "a line with %j is not",
    (rest) => {
      expect(serious(lines(request(book), { ...request(), ...rest }))).toMatchObject([
        { rule: "unknown-shape", line: 2 },
      ]);
    },
  );

  test("a file in which no line has tools says so once", () => {
    expect(serious(lines(request(), request()))).toMatchObject([{ message: expect.stringContaining("no request") }]);
    const failure = { jsonrpc: "2.0", id: 1, error: { code: -32601 } };
    expect(serious(`${OTHER_EVENTS}data: ${json(failure)}`)).toMatchObject([
      { line: 11, column: 7, message: expect.stringContaining("is an error") },
    ]);
  });
});

describe("an object keyed by name", () => {
  test.each(["name", "function", "tools", "properties", "config"])("may have a tool named %s", (name) => {
    expect(namesIn(json(keyed([{ ...book, name }, pay])))).toEqual([name, "pay_fare"]);
  });

  test.each(["name", "retrieval", "tools", "config"])("may have only a tool named %s", (name) => {
    expect(namesIn(json(keyed([{ ...book, name }])))).toEqual([name]);
  });

  test("is not a schema with a parameter named parameters, nor an envelope", () => {
    expect(namesIn(json({ $schema: "a", properties: { parameters: book.inputSchema } }))).toEqual(["schema"]);
    expect(readDefinitions(json({ toolSpec: book }), "<stdin>").entries).toMatchObject([{ target: "bedrock" }]);
  });

  test("takes any envelope or a bare schema, and prefers a name inside", () => {
    const { inputSchema, description } = book;
    const value = {
      a: { type: "function", function: { description, parameters: inputSchema } },
      b: { ...inputSchema, description },
      c: pay,
    };
    expect(converted(json(value)).definitions).toMatchObject([
      { name: "a", description, inputSchema },
      { name: "b", description, inputSchema },
      pay,
    ]);
  });

  test("has a finding about the name at the key", () => {
    const text = pretty(keyed([book, { ...pay, name: "pay fare" }]));
    const [finding] = serious(text, { target: "anthropic" });
    expect([finding.rule, textAt(text, finding)]).toEqual(["invalid-tool-name", '"pay fare": {']);
  });

  test.each([{ row }, { parameters: book.inputSchema }, { error: { description: "Denied." } }])(
    "%j is none",
    (value) => {
      expect(serious(json(value))).toMatchObject([{ rule: "unknown-shape" }]);
    },
  );
});

describe("pages", () => {
  const page = pretty(reply([book], { nextCursor: "b" }));

  test("one page is a warning at its cursor", () => {
    for (const { findings } of [lint(page), converted(page)]) {
      expect(findings).toMatchObject([{ rule: "partial-list", severity: "warning" }]);
      expect(textAt(page, findings[0])).toBe('"nextCursor": "b"');
    }
    expect(serious(json({ tools: [], next_cursor: "" }))).toMatchObject([{ rule: "partial-list" }]);
  });

  test("diff compares no page with a whole list", () => {
    expect(() => diff(json([book, pay]), page)).toThrow(/^<after>:\d+:5: this reply is one page/);
    expect(() => diff(page, json([book]))).toThrow(/^<before>:\d+:5: this reply is one page/);
  });

  test("pages are one list, unless a page was asked for again", () => {
    expect(serious(page + json(reply([book])))).toMatchObject([{ rule: "duplicate-tool" }]);
    expect(serious(page + page + json(reply([pay])))).toEqual([]);
    expect(serious(page + json(request(pay)))).toMatchObject([{ rule: "partial-list" }]);
  });

  test("the commands count a repeated tool once, and list passes the warning on", async () => {
    const cwd = makeProject({ "log.txt": page + page });
    const [linted, listed] = await Promise.all(["lint", "list"].map((name) => toolgen([name, "log.txt"], { cwd })));
    expect(linted).toMatchObject({ code: 0, stdout: expect.stringContaining("Checked 1 tool in") });
    expect(listed).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("1 tool in log.txt"),
      stderr: expect.stringContaining("[partial-list]"),
    });
  });
});

describe("refusals", () => {
  test.each([
    ["{'name': 'a', 'strict': True}", "1:1: this is Python"],
    ["[\n  {\n    'name': 'a'}]", "1:1: this is Python"],
    ['# Ours\ntools = [{"name": "a"}]', "2:1: this is Python"],
    ['TOOLS: list[dict[str, Any]] = [{"name": "a"}]', "1:1: this is Python"],
    ["from openai import OpenAI\n", "1:1: this is Python"],
    ["@mcp.tool()\ndef book(row: int): ...", "1:1: this is Python"],
    ['client.messages.create(\n  tools=[{"name": "a"}])', "1:1: this is Python"],
    ["[Tool(name='a', inputSchema={})]", "1:1: this is Python"],
    ["meta=None nextCursor=None tools=[]", "1:1: this is Python"],
    ["Like so:\n```python\ntools = []\n```", "3:1: this is Python"],
    ['{"name": "a", "parameters": Seat.model_json_schema()}', "1:29: .*code, such as Python"],
    ['{"description": """Book."""}', "1:19: .*is Python"],
    [`curl https://example.com \\\n  -d '{"tools": []}'`, "1:1: this is a shell command"],
    ["#!/bin/sh\nexport KEY=abc\ncurl example.com", "2:1: this is a shell command"],
    ["$ curl -s example.com\n{}", "1:1: this is a shell command"],
    ["*   Trying 127.0.0.1:80...\n> POST /mcp", "1:1: this is the log of curl"],
    ['// Ours\nexport const tools = [{ name: "a" }];', "2:1: this is JavaScript"],
    ["/**\n * Book a seat.\n * @tool\n */\nexport function book() {}", "5:1: this is JavaScript"],
    ['server.registerTool("a", {}, async () => {});', "1:1: this is JavaScript"],
    ["for tool in tools:\n  print(tool)", "1:1: this is Python"],
    [`-d '{"tools": []}'`, "1:1: this does not start as JSON or YAML"],
    ["Here is the tool:\n{}", "1:1: this does not start as JSON or YAML"],
    ['"tools": [],', "1:8: .*a piece of an object"],
    ['{"tools": []}\n{"tools": [{}\n{"tools": []}', "2:1: .*this line .*cut short"],
    ["name: a\ninputSchema:\n\u00a0\u00a0type: object", "3:1: .*no-break space"],
    ["name: a\ndescription:\u00a0b\ntitle: c", "2:1: .*no-break space"],
    ['import OpenAI from "openai";', "1:1: this is JavaScript"],
    ['HTTP/1.1 401 Unauthorized\r\nA: b\r\n\r\n{"error": 1}', "1:1: .*status 401"],
    ["HTTP/1.1 202 Accepted\r\n\r\n", "1:1: .*no body"],
    ["event: endpoint\ndata: /messages\n\n", "event stream holds no JSON message"],
    ['event: message\ndata: {"result": {"tools": [', "2:29: .*cut short"],
    ["- name: a\n\tdescription: b", "2:2: not valid YAML: .*indented with a tab"],
  ])("%j", (text, message) => {
    expect(() => lint(text)).toThrow(new RegExp(message));
    expect(() => lint(text)).not.toThrow(/quot/);
  });

  test.each([
    "x = 1 is the first row",
    "Seat(row) is made",
    "curl it",
    "rows[0] = the first",
    "&text |\n  ```json\n  {}\n  ```",
    "|\n  Send:\n  ```json\n  {}\n  ```",
    ">- # why\n\n  Send:\n\n  ```json\n  {}\n  ```",
    '"Send:\n  ```json\n  {}\n  ```"',
    "'It''s:\n  ```json\n  {}\n  ```'",
  ])("YAML whose description is %j is YAML", (description) => {
    expect(namesIn(`description: ${description}\nname: a\n`)).toEqual(["a"]);
  });

  test.each([
    "- Save this:",
    "- Save this",
    'Tools:\n\n- "book_seat" is here\n',
    '---\ntitle: "Tools"\n---\n\n- Add it:\n',
    "---\nsummary: >\n  Our tools.\n---\n\n- Add it:\n",
    "Note: two.\n\n> Quoted\n>\n> twice\n\n| a | b |\n| - | - |\n\n- Add it:\n",
  ])("Markdown with an indented fence after %j is not YAML", (prose) => {
    expect(namesIn(`${prose}\n  \`\`\`json\n  ${json(book)}\n  \`\`\`\n`)).toEqual(["book_seat"]);
  });

  test.each([
    { function: ["search"] },
    { input: { tools: ["search"] } },
    { response: { functions: ["search"] } },
    { session: { tools: true } },
  ])("a definition with %j of its own is no request", (extra) => {
    expect(namesIn(json([{ ...book, ...extra }]))).toEqual(["book_seat"]);
  });

  const ping = { name: "ping", description: "Check that the server answers." };

  test.each([
    { messages: { done: { en: "Pong." } } },
    { messages: ["Pong."] },
    { contents: "text" },
    { custom_id: "7" },
    { model: "m" },
    { tools: ["search"] },
    { tools: "search" },
    { functions: true },
  ])("nor is one without a schema that has %j", (extra) => {
    const text = lines({ ...ping, ...extra }, { ...request(book), model: "m" });
    expect(namesIn(text)).toEqual(["ping", "book_seat"]);
    expect(serious(text)).toMatchObject([{ rule: "missing-input-schema", tool: "ping" }]);
  });

  test.each([
    { tools: [book] },
    { tools: json([book]) },
    { tools: [json(book)] },
    { tools: { book_seat: book } },
    { body: { tools: json([book]) } },
  ])("a name and a description do not hide the tools in form %#", (extra) => {
    expect(namesIn(json({ ...ping, ...extra }))).toEqual(["book_seat"]);
  });

  test("a name and a description do not make a conversation a tool", () => {
    expect(namesIn(lines({ ...ping, ...request() }, request(book)))).toEqual(["book_seat"]);
  });
});
