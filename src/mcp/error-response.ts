import { INTERNAL_ERROR, INVALID_REQUEST } from "@modelcontextprotocol/server";

/** An HTTP failure whose body is a JSON-RPC error, which is what clients show. */
export function errorResponse(
  status: number,
  message: string,
  {
    code = status < 500 ? INVALID_REQUEST : INTERNAL_ERROR,
    headers = {},
  }: { code?: number; headers?: Record<string, string> } = {},
): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message } }, { status, headers });
}
