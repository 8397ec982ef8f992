import { readFile } from 'node:fs/promises';
import { type IncomingMessage, Server, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type next from 'next';
import { Problem } from '@/lib/model/errors/problem';

/** Next's handler: the pages, their files and the API's routes. */
export type Screen = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Does what the `server.js` of a standalone build does, short of listening. */
async function builtFolder(): Promise<string> {
  // The bundle's files are all in dist/engine.
  const folder = join(import.meta.dirname, '../screen');
  const manifest = await readFile(join(folder, '.next/required-server-files.json'), 'utf8').catch(
    (cause: unknown) => {
      throw new Problem(500, 'The screen is not built. Run `npm run build`.', { cause });
    },
  );
  Object.assign(process.env, {
    NODE_ENV: 'production',
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify((JSON.parse(manifest) as { config: unknown }).config),
  });
  return folder;
}

export async function loadScreen(port: number): Promise<Screen> {
  const dev = process.env.NODE_ENV !== 'production';
  const dir = dev ? process.cwd() : await builtFolder();
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  const createApp = createRequire(join(dir, 'package.json'))('next') as typeof next;
  // Next takes over the protocol upgrades of its server, and those would bypass the front. Only hot reloading needs them.
  const app = createApp({ dev, dir, port, httpServer: dev ? undefined : new Server() });
  // Next announces that it has read its configuration, in the middle of our JSON log.
  const { log } = console;
  if (!dev) console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
