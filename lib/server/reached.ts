import type { Cluster } from '@/lib/cluster/cluster';
import { Problem } from '@/lib/model/errors/problem';

/** Refuses to answer for a cluster that has never answered, where an empty list would be a lie. */
export function checkReached(engine: Cluster): void {
  const { state, message = '', advice = '' } = engine.connection;
  if (state !== 'connecting' && !engine.wasReached()) throw new Problem(503, `${message} ${advice}`.trim());
}
