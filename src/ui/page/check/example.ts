/** It has faults of both halves, some of which the fix mends. */
export const EXAMPLE_TEXT = `{
  "type": "function",
  "function": {
    "name": "find_trains",
    "description": "Use it to find trains. Returns their times.",
    "strict": true,
    "parameters": {
      "type": "object",
      "properties": {
        "origin": { "type": "string", "description": "A station's name." },
        "destination": { "type": "string" },
        "seats": { "type": "int", "description": "How many travel." },
        "fare": { "type": "string", "description": "The fare." }
      },
      "required": ["origin", "destination", "seats"]
    }
  }
}
`;
