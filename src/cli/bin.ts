#!/usr/bin/env node
import { drainOutput } from "./output.js";

const args = process.argv.slice(2);
const replay = args[0] === "gen" ? new (await import("./replay.js")).Replay(args) : undefined;
const code = replay?.play() ? 0 : await (await import("./main.js")).main(args, replay);
const wasWritten = await drainOutput();
// Users' handlers may leave timers or sockets open, which must not keep a finished command alive.
process.exit(wasWritten ? code : 2);
