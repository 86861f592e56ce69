#!/usr/bin/env node
import { main } from "./main.js";
import { drainOutput } from "./output.js";

const code = await main(process.argv.slice(2));
const wasWritten = await drainOutput();
// Users' handlers may leave timers or sockets open, which must not keep a finished command alive.
process.exit(wasWritten ? code : 2);
