// A project whose tools ask the user, and which has resources and prompts.
import path from "node:path";
import { expect } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { makeProject } from "./project.js";

const ASKING = `
import { acceptedContent, type InputRequiredResult, inputRequired, UrlElicitationRequiredError } from "@modelcontextprotocol/server";
import type { Ask, Int, ToolContext } from "toolgen";

export const state = { ran: [] as string[], price: 90, isSignedIn: false };

/** Say what has run, and forget it. @tool */
export function ran(): string { return state.ran.splice(0).join(); }

/**
 * Cancel a booking.
 * @tool
 * @confirm Cancel the booking of room {room}?
 * @param room - Its number. @minimum 1
 * @param guest - Who booked it.
 */
export function cancel(room: Int, guest = "anyone"): string {
  state.ran.push("cancel " + room + " " + guest);
  return "Cancelled.";
}

/**
 * Leave a note. @confirm @tool
 * @param text - The words.
 * @param at - When to show it.
 */
export function note(text: string, at?: Date): void { state.ran.push("note"); }

interface Stay {
  /** Counted from the ground. @minimum 0 @maximum 9 */
  floor: Int;
  /** @default "quiet" */
  side?: "quiet" | "street";
  arrival?: Date;
  /** @pattern ^[A-Z]{3}$ */
  code?: string;
}

/** Book a room. @tool @confirm Book? */
export async function book(ask: Ask<Stay>, askTip: Ask<{ tip: 5 | 10 }>): Promise<string> {
  state.ran.push("top");
  const stay = await ask("Which floor?");
  if (!stay) return "Declined.";
  const extra = await askTip("It costs " + state.price + ". Add a tip?");
  return JSON.stringify([stay.floor, stay.side, stay.arrival?.getUTCFullYear(), extra?.tip]);
}

/** Go on whatever happens. @tool */
export async function stubborn(ask: Ask<{ sure: boolean }>): Promise<string> {
  return JSON.stringify(await ask("Sure?").catch(() => "swallowed"));
}

/** Clean up, whatever happens. @tool */
export async function careful(ask: Ask<{ sure: boolean }>, { signal, client }: ToolContext): Promise<void> {
  await client?.roots().catch(() => {});
  await ask("Sure?").finally(() => state.ran.push("cleaned up" + (signal.aborted ? ", aborted" : "")));
}

/** Ask two things at once. @tool */
export async function both(ask: Ask<{ word: string }>): Promise<string> {
  const asked = [ask("First?"), ask("Second?"), ask("First?")];
  return [await asked[0], await asked[1], await asked[2]].map((answer) => answer?.word).join();
}

/** Ask through the SDK. @tool @confirm Start? */
export function raw({ inputResponses, requestState }: ToolContext): { name: string; kept: string } | InputRequiredResult {
  const name = acceptedContent(inputResponses, "who")?.name;
  if (typeof name === "string") return { name, kept: requestState ?? "" };
  const who = inputRequired.elicit({ message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } });
  return inputRequired({ inputRequests: { who }, requestState: "step 1" });
}

/** Pay the bill. @tool */
export function pay(): string {
  if (state.isSignedIn) return "Paid.";
  throw new UrlElicitationRequiredError([{ mode: "url", elicitationId: "1", message: "Sign in.", url: "https://example.com/in" }]);
}`;

const OFFERS = `
import { type GetPromptResult, type ReadResourceResult } from "@modelcontextprotocol/server";
import { type Ask, imageContent, type Int, type PromptMessage, type ToolContext, ToolError } from "toolgen";

interface Room { number: Int; view: "sea" | "street" }

/**
 * One room of the hotel.
 * @mcpResource rooms://{number}
 * @title Room
 * @group rooms
 * @param number - As on its door. @minimum 1
 */
export function room(number: Int): Room | undefined {
  const row = { number, view: "sea" as const, doorCode: "secret" };
  return number < 100 ? row : undefined;
}

/**
 * The plan of the building. @mcpResource rooms://plan @mimeType image/png @group rooms
 */
export const plan = (): Uint8Array => new Uint8Array([1, 2, 3]);

/**
 * The house rules.
 * @mcpResource hotel://rules
 * @mcpPrompt
 * @tool
 * @mimeType text/markdown
 */
export function rules(): string { return "# Rules"; }

/**
 * Files of one wing.
 * @mcpResource files://{wing}/{+path}{?floors,since,draft}
 * @param wing - Which side.
 * @param path - Below the wing.
 * @param floors - Only these.
 * @param since - Only newer ones.
 * @param draft - Unfinished ones too.
 */
export function files(wing: "east" | "Eaves" | "west", path: string, floors?: Int[], since?: Date, draft = false): string {
  return JSON.stringify([wing, path, floors, since?.getUTCFullYear(), draft]);
}

export class Desk {
  /**
   * The takings, for whoever asks.
   * @mcpResource hotel://takings
   * @scope money
   */
  takings({ data }: ToolContext<{ user: string } | undefined>): ReadResourceResult {
    return { contents: [{ uri: "hotel://takings#1", text: "for " + data?.user }] };
  }
}

/**
 * One note.
 * @mcpResource notes://{name}
 * @param name - What it is filed under.
 */
export const noteNamed = (name: string): string => name;

/** Never ready. @mcpResource hotel://broken */
export function broken(): string { throw new Error("the password is x"); }

/** Takes its time. @mcpResource hotel://slow */
export function slow(): Promise<string> { return new Promise(() => {}); }

/**
 * Welcome a guest.
 * @mcpPrompt welcome
 * @group desk
 * @param guest - Their name.
 * @param nights - How long they stay. @minimum 1
 * @param tone - How to sound.
 */
export function welcomePrompt(guest: string, nights: Int, tone: "warm" | "formal" = "warm"): PromptMessage[] {
  if (guest === "nobody") throw new ToolError("No such guest.");
  return [
    { role: "user", content: JSON.stringify([guest, nights, tone]) },
    { role: "assistant", content: imageContent(new Uint8Array([1]), "image/png") },
  ];
}

/** Complain about something. @mcpPrompt */
export async function complain(ask: Ask<{ topic: string }>): Promise<GetPromptResult> {
  const text = "About " + (await ask("About what?"))?.topic;
  return { description: "A complaint.", messages: [{ role: "user", content: { type: "text", text } }] };
}`;

export function makeHotel() {
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    skipLibCheck: true,
    noEmit: true,
  };
  const files = { "asking.ts": ASKING, "offers.ts": OFFERS, "tsconfig.json": { compilerOptions } };
  return makeProject(files, { packages: ["@modelcontextprotocol/server", "@types/node"] });
}

/** Generates the project's module, and imports it. */
export async function loadHotel() {
  const cwd = makeHotel();
  const { findings } = await generate({ cwd, module: "tools.gen.ts", out: "tools.json", cache: false });
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
  // One at a time: Vitest runs a file twice if it is asked for under two addresses while it is still being compiled.
  const { createTools } = await import(path.join(cwd, "tools.gen.ts"));
  const { state } = await import(path.join(cwd, "asking.ts"));
  const { Desk } = await import(path.join(cwd, "offers.ts"));
  return { cwd, state, create: (options) => createTools({ instances: [new Desk()], ...options }) };
}

export const accept = (content = {}) => ({ action: "accept", content });

/** Gives the replies in turn, and keeps the questions in `asked`. */
export function user(...replies) {
  const asked = [];
  const reply = (question) => {
    asked.push(question);
    const next = replies.shift();
    return typeof next === "function" ? next() : next;
  };
  return { asked, replies, reply, messages: () => asked.splice(0).map(({ message }) => message) };
}
