import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { list } from '@/lib/dump/testing/saved';
import { Client } from '../server/client';
import { temporaryFolder } from '../support/child';
import { Server } from '../support/product';

export const DUMP = 'stuck.json';

/** The built product on these objects, as a whole cluster. */
export async function servingDump<Result>(
  objects: Parameters<typeof list>[0],
  flags: string[],
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const folder = temporaryFolder('dump');
  const file = join(folder.path, DUMP);
  writeFileSync(file, JSON.stringify(list(objects)));
  const server = await Server.start(['--from', file, '--whole', ...flags]);
  try {
    return await use(new Client(server.url));
  } finally {
    await server.dispose();
    folder.remove();
  }
}
