const PREFLIGHT_CACHE_SECONDS = 7200;

/** The pages that may call a server from a browser. */
export class Cors {
  constructor(private readonly origins: readonly string[] = []) {
    if (!Array.isArray(origins)) throw new TypeError('cors must be a list, such as ["https://app.example.com"]');
    // A browser sends exactly this form, so any other would never match.
    const wrong = origins.find((origin) => !/^[a-z][a-z\d+.-]*:\/\/[^\sA-Z/?#*@]+$/.test(origin));
    if (wrong === undefined) return;
    throw new TypeError(`cors lists origins such as "https://app.example.com", with no path or *, but has "${wrong}"`);
  }

  allows(origin: string | null): origin is string {
    return origin !== null && this.origins.includes(origin);
  }

  /** For every response, refusals included: a page must read a 401 to learn where to sign in. */
  headersFor(origin: string | null): [name: string, value: string][] {
    if (!this.allows(origin)) return this.origins.length > 0 ? [["vary", "Origin"]] : [];
    return [
      ["access-control-allow-origin", origin],
      ["access-control-expose-headers", "WWW-Authenticate, Mcp-Session-Id"],
      ["vary", "Origin"],
    ];
  }

  /** Undefined unless the request is the preflight of a page that is allowed. */
  preflight(method: string, headers: Headers): Response | undefined {
    if (method !== "OPTIONS" || !this.allows(headers.get("origin"))) return undefined;
    return new Response(null, {
      status: 204,
      headers: {
        "access-control-allow-methods": "GET, POST, DELETE",
        // No fixed list can name every Mcp-Param-* header, or those that a `data` function reads.
        "access-control-allow-headers": headers.get("access-control-request-headers") ?? "",
        "access-control-max-age": String(PREFLIGHT_CACHE_SECONDS),
      },
    });
  }
}
