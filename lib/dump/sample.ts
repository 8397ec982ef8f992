import { atOnce } from '@/lib/async/steps';
import type { Dump } from './dump';
import { Budget, FILE_LIMITS } from './limits';
import { parseOwnFormat } from './own-format';

/** The demo cluster, as `npm run record-sample` saved it. */
export async function readSample(): Promise<Dump> {
  const { default: sample } = await import('./sample.json');
  return atOnce(parseOwnFormat(sample, 'The sample', new Budget(FILE_LIMITS)));
}
