import { setTimeout as sleep } from 'node:timers/promises';
import type { GraphView } from '@/lib/graph/view';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import type { ApiServer } from '@/lib/kube/write/api-server';

const CATCH_UP_MS = 5_000;
const POLL_MS = 20;

function isBehind(held: ObjectRecord | undefined, fresh: ObjectRecord | undefined): boolean {
  if (!held || !fresh) return held !== fresh;
  // An opaque version compares as NaN, and is given the benefit of the doubt.
  return Number(held.resourceVersion) < Number(fresh.resourceVersion);
}

/**
 * A frozen watch passes for a quiet one until its deadline. So the objects that a plan rests on are read directly,
 * and the graph gets a moment to catch up. Resolves to one that it has not caught up on.
 */
export async function findOutdated(
  api: ApiServer,
  graph: GraphView,
  witnesses: readonly Ref[],
): Promise<Ref | undefined> {
  const lagging = await Promise.all(
    witnesses.map(async (witness) => {
      const groupKind = groupKindOf(witness);
      const held = (): ObjectRecord | undefined => graph.named(groupKind, witness.namespace, witness.name);
      if (!graph.isLive(groupKind, witness.namespace)) return false;
      // An API server that cannot be read fails the dry run too, which says why.
      const fresh = await api.read(witness).catch(() => null);
      const hasCaughtUp = (): boolean =>
        fresh === null ||
        !isBehind(held(), fresh) ||
        graph.history(fresh?.uid ?? '').some(({ removed }) => removed);
      const deadline = Date.now() + CATCH_UP_MS;
      while (!hasCaughtUp() && Date.now() < deadline) await sleep(POLL_MS);
      return !hasCaughtUp();
    }),
  );
  return witnesses.find((_, index) => lagging[index]);
}
