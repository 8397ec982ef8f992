import { once } from 'node:events';
import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { messageOf, Problem } from '@/lib/model/errors/problem';

function explained(error: unknown, host: string, port: number): string {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop what is using it, or choose another with --port.`;
    case 'EACCES':
      return `You may not listen on port ${port}. Choose one above 1023 with --port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `${host} is not an address of this machine. Check --host.`;
    default:
      return `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`;
  }
}

/** Resolves to the URL, whose port the system chooses if it was 0. */
export async function listen(server: Server, host: string, wanted: number): Promise<string> {
  try {
    await once(server.listen(wanted, host), 'listening');
  } catch (cause) {
    throw new Problem(500, explained(cause, host, wanted), { cause });
  }
  const { port } = server.address() as AddressInfo;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
