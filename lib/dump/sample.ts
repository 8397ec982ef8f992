import type { Dump } from './dump';
import { parseOwnFormat } from './own-format';

/** The demo cluster, as `npm run record-sample` saved it. */
export async function readSample(): Promise<Dump> {
  return parseOwnFormat((await import('./sample.json')).default, 'The sample');
}
