export type LogLevel = "debug" | "info" | "notice" | "warning" | "error" | "critical" | "alert" | "emergency";

/** A folder that the user has opened in the client. */
export interface Root {
  /** A `file:` address. */
  uri: string;
  name?: string | undefined;
}

/** The MCP client that made a call. Its name and capabilities are its own word, which nothing has verified. */
export interface McpClient {
  readonly name: string | undefined;
  readonly version: string | undefined;
  readonly capabilities: Readonly<Record<string, unknown>>;
  /** Asks the client, once in each call. It gives undefined if the client has no roots capability. */
  roots(): Promise<Root[] | undefined>;
  /** Sends the client a log message, if it wants that level. It never rejects. */
  log(level: LogLevel, data: unknown): Promise<void>;
}
