import {
  INVALID_PARAMS,
  type JSONRPCMessage,
  ProtocolError,
  type Result,
  Server,
  type ServerCapabilities,
  type StandardSchemaV1,
  type Transport,
} from "@modelcontextprotocol/server";
import { audibleTo, ofKind, PROMPT_METHODS, RESOURCE_METHODS } from "./offer-methods.js";
import { type KnowsClient, peerOf } from "./peer.js";
import type { Served } from "./served.js";
import { type Method, shieldArguments, TOOL_METHODS } from "./tool-methods.js";

const MOST_SUBSCRIPTIONS = 10_000;

/** The SDK has checked a call already. Parsing it again would only drop an argument named `__proto__`. */
const AS_SENT: StandardSchemaV1<never> = {
  "~standard": { version: 1, vendor: "toolgen", validate: (params: unknown) => ({ value: params as never }) },
};

/** Declares what is served, and sets its handlers. The SDK checks their results and adds its cache hints. */
export function setHandlers(server: Server, served: Served, isAnnounced: boolean, client: KnowsClient = server): void {
  const has = (kind: "resource" | "prompt"): boolean => served.mayGrow || ofKind(served.tools, kind).length > 0;
  const changes = isAnnounced ? { listChanged: true } : {};
  const add = (capabilities: ServerCapabilities, methods: Readonly<Record<string, Method>>): void => {
    server.registerCapabilities(capabilities);
    for (const [method, answer] of Object.entries(methods)) {
      const handle = (params: unknown, context: Parameters<typeof peerOf>[1]): Promise<never> =>
        answer(served, params as never, peerOf(client, context)) as Promise<never>;
      if (method === "tools/call") server.setRequestHandler(method, { params: AS_SENT }, handle);
      else server.setRequestHandler(method as "ping", async ({ params }, context) => handle(params, context));
    }
  };
  add({ tools: changes, logging: {} }, TOOL_METHODS);
  if (has("resource"))
    add({ resources: { ...changes, ...(isAnnounced && { subscribe: true }) }, completions: {} }, RESOURCE_METHODS);
  if (has("prompt")) add({ prompts: changes, completions: {} }, PROMPT_METHODS);
}

/** A server for one connection or one HTTP request. Its cost does not depend on the number of tools. */
export class ToolServer extends Server {
  /**
   * Every SDK server numbers its requests from 0. A client outlives a server after a reload, a crash or a move to another
   * machine, and its late "yes" must not answer the new server's question. Some clients keep ids in 32 bits.
   */
  private readonly firstId = Math.floor(Math.random() * 2 ** 30);
  private lastId = -1;

  constructor(private readonly served: Served) {
    const { name = "toolgen", version = "0.0.0", instructions, notifications = true } = served.options;
    super({ name, version }, instructions === undefined ? {} : { instructions });
    setHandlers(this, served, notifications);
  }

  hasAsked(id: unknown): boolean {
    return Number(id) >= this.firstId && Number(id) <= this.lastId;
  }

  /** For a connection that lasts: its client is told of changes. The SDK keeps the subscriptions of a 2026 client. */
  announcingChanges(era: "legacy" | "modern"): this {
    const subscribed = new Set<string>();
    if (this.getCapabilities().resources) {
      this.setRequestHandler("resources/subscribe", async ({ params }, context): Promise<Result> => {
        if (subscribed.size >= MOST_SUBSCRIPTIONS) throw new ProtocolError(INVALID_PARAMS, "Too many subscriptions");
        for (const uri of await audibleTo(peerOf(this, context).caller, this.served, [params.uri])) subscribed.add(uri);
        return {};
      });
      this.setRequestHandler("resources/unsubscribe", ({ params }) => {
        subscribed.delete(params.uri);
        return {};
      });
    }
    this.onclose = this.served.events.subscribe((event) => {
      if (event.kind === "resource_updated" && era === "legacy" && !subscribed.has(event.uri)) return;
      const method = `notifications/${event.kind.replace(/^resource_/, "resources_").replace("_", "/")}`;
      // It fails for a kind of list that the server does not have, or if the client has gone.
      this.notification({ method, ...("uri" in event && { params: { uri: event.uri } }) }).catch(() => {});
    });
    return this;
  }

  override connect(transport: Transport): Promise<void> {
    const send = transport.send.bind(transport);
    const shifted = (message: JSONRPCMessage): JSONRPCMessage => {
      if (!("method" in message)) return message;
      if ("id" in message) this.lastId = Number(message.id) + this.firstId;
      if ("id" in message) return { ...message, id: this.lastId };
      if (message.method !== "notifications/cancelled") return message;
      return { ...message, params: { ...message.params, requestId: Number(message.params?.requestId) + this.firstId } };
    };
    transport.send = (message, options) => send(shifted(message), options);
    // The SDK calls a listener that is already there before its own.
    transport.onmessage = (message) => {
      if ("method" in message) shieldArguments(message);
      else message.id = Number(message.id) - this.firstId;
    };
    return super.connect(transport);
  }
}
