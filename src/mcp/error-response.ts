const SERVER_ERROR = -32000;

/** An HTTP failure whose body is a JSON-RPC error, which is what clients show. */
export function errorResponse(
  status: number,
  message: string,
  { code = SERVER_ERROR, headers = {} }: { code?: number; headers?: Record<string, string> } = {},
): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
}
