import { Problem } from '@/lib/model/errors/problem';
import { describeOmission } from '@/lib/model/source/dump-report';
import type { Dump } from './dump';

/** The dump as the user declares it. One that Ownerscope wrote records what it holds, and stays as it is. */
export function declared(dump: Dump, isWhole = false): Dump {
  if (!isWhole || !dump.ifWhole) return dump;
  const { discovery, coverage, obstacle } = dump.ifWhole;
  if (obstacle) throw new Problem(422, `The dump cannot be taken as whole. ${describeOmission(obstacle)}`);
  return { ...dump, discovery, coverage, isWhole };
}
