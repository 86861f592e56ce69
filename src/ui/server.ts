import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { LARGEST_INPUT } from "../disk/files.js";
import { listen, resolveAddress } from "../mcp/address.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { getOwn, isObject } from "../support/json.js";
import type { PageApi, RunRequest } from "./api.js";
import { buildDraft } from "./build.js";
import { textApi } from "./check-text.js";
import { securityHeaders, whyForbidden } from "./guard.js";
import type { LiveProject } from "./live-project.js";
import { Runner } from "./runner.js";

const FILE_TYPES: Readonly<Record<string, string>> = {
  "index.html": "text/html",
  "page.js": "text/javascript",
  "page.css": "text/css",
  "licenses.txt": "text/plain",
};

/** Room for the largest text that `lint` takes, after JSON's escapes. */
const LARGEST_BODY = 2 * LARGEST_INPUT;

const randomToken = (): string => randomBytes(18).toString("base64url");

function begin(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, { "content-type": `${type}; charset=utf-8` });
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  if (!(Number(request.headers["content-length"]) <= LARGEST_BODY))
    throw new CouldNotRun("the input is larger than 64 MiB; split it into several files");
  const body = await json(request).catch(() => undefined);
  if (!isObject(body)) throw new CouldNotRun("the request is not a JSON object");
  return body;
}

/** Sends the project's state now, and again whenever it changes. */
function streamState(project: LiveProject, response: ServerResponse): void {
  const send = (): void => void response.write(`data: ${JSON.stringify(project.state)}\n\n`);
  begin(response, 200, "text/event-stream").on("close", () => project.off("change", send));
  project.on("change", send);
  send();
  project.start();
}

/** The page cancels a call by hanging up, which closing it does too. */
async function streamRun(runner: Runner, run: RunRequest, response: ServerResponse): Promise<void> {
  const hangUp = new AbortController();
  begin(response, 200, "application/x-ndjson")
    .on("close", () => hangUp.abort())
    .flushHeaders();
  await runner.run(run, hangUp.signal, (event) => void response.write(`${JSON.stringify(event)}\n`));
  response.end();
}

/** Listens on loopback, and gives the page's address. `onBug` is told of every failure that is not the user's. */
export async function servePage(project: LiveProject, port: number, onBug: (error: unknown) => void): Promise<string> {
  const secret = randomToken();
  const runner = new Runner(project);
  const api: PageApi = {
    ...textApi(() => project.readRules()),
    item: ({ key, ...dialect }) => project.detail(key, dialect),
    build: ({ draft, ...dialect }) => buildDraft(draft, dialect, project.readRules()),
    answer: ({ id, content }) => runner.answer(id, content) ?? null,
  };

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const nonce = randomToken();
    response.setHeaders(new Map(Object.entries(securityHeaders(nonce))));
    const [, given = "", slash, route = ""] = /^\/([^/?]*)(\/)?([^?]*)/.exec(request.url ?? "") ?? [];
    const refusal = whyForbidden(request, given, secret);
    if (refusal !== undefined) return begin(response, 403, "text/plain").end(refusal);
    // The page's own addresses are relative, and so carry the secret only below its folder.
    if (!slash) return response.writeHead(307, { location: `/${secret}/` }).end();

    if (request.method === "POST") {
      if (route === "run") return streamRun(runner, (await bodyOf(request)) as RunRequest, response);
      const handler = getOwn(api as Record<keyof PageApi, (body: never) => unknown>, route);
      const reply = handler && JSON.stringify(handler((await bodyOf(request)) as never));
      if (reply) return begin(response, 200, "application/json").end(reply);
    } else if (route === "state") return streamState(project, response);
    const file = route || "index.html";
    const type = getOwn(FILE_TYPES, file);
    if (!type) return begin(response, 404, "text/plain").end("There is no such page.");
    const text = await readFile(new URL(`../ui/${file}`, import.meta.url), "utf8");
    return begin(response, 200, type).end(type === "text/html" ? text.replace("{nonce}", nonce) : text);
  }

  const server = createServer((request, response) =>
    respond(request, response).catch((error) => {
      const isExpected = error instanceof CouldNotRun;
      if (!isExpected) onBug(error);
      if (response.headersSent) return response.end();
      const message = isExpected ? error.message : "toolgen failed. Its terminal has the details.";
      return begin(response, isExpected ? 400 : 500, "text/plain").end(message);
    }),
  );
  return new URL(`/${secret}/`, await listen(server, await resolveAddress({ port }))).href;
}
