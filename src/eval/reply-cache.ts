import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { attempt } from "../disk/files.js";
import { writeFiles } from "../disk/write.js";
import type { Provider } from "./apis/index.js";
import { type ModelReply, readReply } from "./reply.js";

/** One run of one case on one set of definitions. */
export interface ModelRequest {
  body: string;
  run: number;
  /** The case's name, for messages. */
  name: string;
}

/** Keeps each reply in a file of its own, which is written whole or not at all. Without a folder it keeps nothing. */
export class ReplyCache {
  constructor(
    private readonly folder: string | undefined,
    private readonly target: Provider,
    private readonly endpoint: string,
  ) {}

  private fileOf({ body, run }: ModelRequest): string | undefined {
    const name = hash("sha256", `${this.endpoint}\n${run}\n${body}`);
    // Each write lists its folder, so the folders are kept small.
    return this.folder && path.join(this.folder, name.slice(0, 2), `${name}.json`);
  }

  /** A damaged file counts as missing. */
  load(request: ModelRequest): ModelReply | undefined {
    const file = this.fileOf(request);
    const reply = file ? attempt(() => readReply(this.target, fs.readFileSync(file, "utf8"))) : undefined;
    return reply?.isFinal ? reply : undefined;
  }

  /** A cache that cannot be written must not cost the reply that was just paid for. */
  save(request: ModelRequest, content: string): void {
    const file = this.fileOf(request);
    if (file) attempt(() => writeFiles([{ file, content }], "."));
  }
}
