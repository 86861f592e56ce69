import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Issue } from "./issue.js";

const LOCK_PATIENCE_MS = 5000;

interface Job {
  /** Runs against the list and gives the step that answers the caller once the list is saved. */
  run(issues: Issue[]): () => void;
  fail(error: unknown): void;
}

function hasCode(error: unknown, code: string): boolean {
  return (error as NodeJS.ErrnoException).code === code;
}

/** Issues in a JSON file. A write replaces the file in one step, so a reader never sees half of one. */
export class IssueStore {
  private readonly waiting: Job[] = [];
  private writing = false;

  constructor(private readonly file: string) {}

  async read(): Promise<Issue[]> {
    let issues: Issue[];
    try {
      issues = JSON.parse(await fs.readFile(this.file, "utf8"));
      for (const issue of issues) {
        issue.created = new Date(issue.created);
        if (issue.due) issue.due = new Date(issue.due);
        for (const comment of issue.comments) comment.written = new Date(comment.written);
      }
    } catch (error) {
      if (hasCode(error, "ENOENT")) return [];
      throw new Error(`${this.file} cannot be read as a list of issues: ${(error as Error).message}`);
    }
    return issues;
  }

  /** Changes the list in place and resolves once that is on disk. A `change` that throws must leave the list as it was. */
  write<T>(change: (issues: Issue[]) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = (issues: Issue[]): (() => void) => {
        try {
          const result = structuredClone(change(issues));
          return () => resolve(result);
        } catch (error) {
          return () => reject(error);
        }
      };
      this.waiting.push({ run, fail: reject });
      if (!this.writing) void this.writeWaiting();
    });
  }

  /** Changes that arrive during one write share the next, so many callers cost few writes. */
  private async writeWaiting(): Promise<void> {
    this.writing = true;
    while (this.waiting.length > 0) {
      const jobs = this.waiting.splice(0);
      try {
        for (const answer of await this.commit(jobs)) answer();
      } catch (error) {
        for (const job of jobs) job.fail(error);
      }
    }
    this.writing = false;
  }

  private async commit(jobs: Job[]): Promise<(() => void)[]> {
    const lock = `${this.file}.lock`;
    const handle = await this.acquire(lock);
    try {
      const issues = await this.read();
      const answers = jobs.map((job) => job.run(issues));
      await handle.writeFile(`${JSON.stringify(issues, null, 2)}\n`);
      await handle.sync();
      await handle.close();
      // One rename both publishes the new list and frees the lock.
      await fs.rename(lock, this.file);
      return answers;
    } catch (error) {
      await handle.close();
      await fs.rm(lock, { force: true });
      throw error;
    }
  }

  /** Only one process can create the lock file, so a server and a command line can share the list. */
  private async acquire(lock: string): Promise<fs.FileHandle> {
    await fs.mkdir(path.dirname(lock), { recursive: true });
    const deadline = Date.now() + LOCK_PATIENCE_MS;
    while (Date.now() < deadline) {
      try {
        return await fs.open(lock, "wx");
      } catch (error) {
        if (!hasCode(error, "EEXIST")) throw error;
        await delay(5);
      }
    }
    throw new Error(`Another process is writing the issues. If no tracker is running, delete ${lock}`);
  }
}
