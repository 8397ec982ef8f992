import { existsSync } from 'node:fs';
import { type IncomingMessage, Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { Problem } from '@/lib/model/errors/problem';

/** Serves the pages, their files and the API's routes. */
export type NextHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const dev = process.env.NODE_ENV !== 'production';
/** The built engine's files are all in dist/engine. */
const dir = dev ? process.cwd() : join(import.meta.dirname, '../..');

export function checkBuilt(): void {
  if (!dev && !existsSync(join(dir, '.next/BUILD_ID')))
    throw new Problem(500, 'The pages are not built. Run `npm run build`.');
}

/** Next as a custom server: https://nextjs.org/docs/app/guides/custom-server */
export async function loadNext(port: number): Promise<NextHandler> {
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  // Next takes over the protocol upgrades of its server, past the handler chain. Only hot reloading needs them.
  const app = next({ dev, dir, port, httpServer: dev ? undefined : new Server() });
  await app.prepare();
  return app.getRequestHandler();
}
