import { lookup } from "node:dns/promises";
import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, BlockList, isIPv6 } from "node:net";
import { CouldNotRun } from "../support/could-not-run.js";
import type { HttpOptions } from "./options.js";

export interface ListenAddress {
  /** The IP address to bind: a name is looked up once, so what was checked is what is bound. */
  ip: string;
  port: number;
  token: string | undefined;
  isLoopback: boolean;
}

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

/** An address as a URL writes it. */
export function urlHost(ip: string): string {
  return isIPv6(ip) ? `[${ip}]` : ip;
}

async function ipOf(host: string): Promise<string> {
  const found = host === "" ? undefined : await lookup(host.replace(/^\[(.*)\]$/, "$1")).catch(() => undefined);
  if (found) return found.address;
  throw new CouldNotRun(
    `cannot find the host ${JSON.stringify(host)}; give an address of this machine, without a port`,
  );
}

/** Where to listen, or a refusal to be reachable from other machines without a token. */
export async function chooseAddress(options: Pick<HttpOptions, "port" | "host" | "token">): Promise<ListenAddress> {
  const { port, host, token = process.env.TOOLGEN_TOKEN || undefined } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new CouldNotRun(`${port} is not a port; use a whole number up to 65535, or 0 for any free port`);
  }
  const ip = host === undefined ? "127.0.0.1" : await ipOf(host);
  const isLoopback = loopback.check(ip, isIPv6(ip) ? "ipv6" : "ipv4");
  if (!isLoopback && token === undefined) {
    throw new CouldNotRun(
      `other machines can reach ${host}, so it needs a bearer token; set TOOLGEN_TOKEN to a long random secret`,
    );
  }
  return { ip, port, token, isLoopback };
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

/** Gives the port that was bound. */
export async function listen(server: Server, address: ListenAddress): Promise<number> {
  await once(server.listen(address.port, address.ip), "listening").catch((error) => {
    throw new CouldNotRun(listenFailure(error, address), { cause: error });
  });
  return (server.address() as AddressInfo).port;
}
