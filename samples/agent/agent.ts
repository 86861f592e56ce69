// OPENAI_API_KEY=... npx tsx samples/agent/agent.ts "What time is it in Tokyo 90 minutes from now?"
import OpenAI from "openai";
import { createTools } from "./tools.gen.js";

const MOST_TURNS = 10;
const question = process.argv.slice(2).join(" ") || "What time is it in Tokyo 90 minutes from now?";
if (!process.env.OPENAI_API_KEY) {
  console.error("Set OPENAI_API_KEY to your key, and OPENAI_MODEL to choose a model.");
  process.exit(2);
}

const client = new OpenAI();
const tools = createTools();
const request = { model: process.env.OPENAI_MODEL ?? "gpt-5.4-mini", tools: tools.definitions("openai-responses") };

let reply = await client.responses.create({ ...request, input: question });
for (let turn = 1; ; turn++) {
  // Checks and runs every call in the reply. A bad call becomes a result that tells the model what to mend.
  const results = await tools.respond("openai-responses", reply);
  if (results.length === 0) break;
  if (turn === MOST_TURNS) {
    console.error(`No answer after ${MOST_TURNS} turns.`);
    process.exit(1);
  }
  for (const { output } of results) console.error("tool:", output);
  reply = await client.responses.create({ ...request, previous_response_id: reply.id, input: results });
}
console.log(reply.output_text);
