import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type AddressInfo, BlockList, isIPv6, type Server } from "node:net";
import { CouldNotRun } from "../support/could-not-run.js";
import type { AccessOptions, HttpOptions } from "./options.js";

export interface ListenAddress {
  /** The IP address to bind: a name is looked up once, so what was checked is what is bound. */
  ip: string;
  port: number;
  isLoopback: boolean;
}

export const ENDPOINT_PATH = "/mcp";
/** Proxies reuse an idle connection for a minute. With Node's default of 5 seconds, one may close under a call. */
export const KEEP_ALIVE_MS = 75_000;

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

/** An address as a URL writes it. */
function urlHost(ip: string): string {
  return isIPv6(ip) ? `[${ip}]` : ip;
}

async function ipOf(host: string): Promise<string> {
  const found = host === "" ? undefined : await lookup(host.replace(/^\[(.*)\]$/, "$1")).catch(() => undefined);
  if (found) return found.address;
  throw new CouldNotRun(
    `cannot find the host ${JSON.stringify(host)}; give an address of this machine, without a port`,
  );
}

export async function resolveAddress({ port, host }: Pick<HttpOptions, "port" | "host">): Promise<ListenAddress> {
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new CouldNotRun(`${port} is not a port; use a whole number up to 65535, or 0 for any free port`);
  }
  const ip = host === undefined ? "127.0.0.1" : await ipOf(host);
  return { ip, port, isLoopback: loopback.check(ip, isIPv6(ip) ? "ipv6" : "ipv4") };
}

/** Who may use a server at this address. It refuses to let other machines in without a token. */
export function accessAt({ ip, isLoopback }: ListenAddress, options: AccessOptions): AccessOptions {
  const { token = process.env.TOOLGEN_TOKEN || undefined, allowedHosts, auth, cors } = options;
  if (!isLoopback && token === undefined && auth === undefined) {
    throw new CouldNotRun(
      `other machines can reach ${ip}, so it needs a bearer token; set TOOLGEN_TOKEN to a long random secret, or use the auth option`,
    );
  }
  // A loopback server always checks the Host header, even when it has a token.
  return { token, auth, cors, allowedHosts: isLoopback ? [urlHost(ip), ...(allowedHosts ?? [])] : allowedHosts };
}

function listenFailure(error: NodeJS.ErrnoException, { ip, port }: ListenAddress): string {
  switch (error.code) {
    case "EADDRINUSE":
      return `port ${port} is already in use on ${ip}; stop what uses it or choose another port (0 picks a free one)`;
    case "EACCES":
      return `this user may not listen on port ${port}; choose a port above 1023`;
    case "EADDRNOTAVAIL":
      return `${ip} is not an address of this machine; use 127.0.0.1, or 0.0.0.0 for every interface`;
    default:
      return `cannot listen on ${urlHost(ip)}:${port}: ${error.message}`;
  }
}

/** Gives the URL of the endpoint. */
export async function listen(server: Server, address: ListenAddress): Promise<string> {
  await once(server.listen(address.port, address.ip), "listening").catch((error) => {
    throw new CouldNotRun(listenFailure(error, address), { cause: error });
  });
  return `http://${urlHost(address.ip)}:${(server.address() as AddressInfo).port}${ENDPOINT_PATH}`;
}
