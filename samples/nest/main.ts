// A Nest application that serves its routes, and the same methods as tools at /mcp.
// Run it from this folder: npx tsx main.ts
import { Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import type { NestExpressApplication } from "@nestjs/platform-express";
import { createNodeHandler } from "toolgen/mcp";
import { fromNest } from "toolgen/nest";
import { Notes } from "./notes.js";
import { createTools } from "./tools.gen.js";

@Module({ controllers: [Notes] })
class App {}

const app = await NestFactory.create<NestExpressApplication>(App, { logger: ["error"] });
app.use("/mcp", createNodeHandler(createTools(fromNest(app))));
await app.listen(Number(process.env.PORT ?? 3000), "127.0.0.1");
console.log(`${await app.getUrl()}/mcp`);
