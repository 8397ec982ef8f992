import { randomUUID } from 'node:crypto';
import type { ControlPlane } from '../../cluster/control-plane';
import { type KubeObject, NO_SUCH_UID } from '../../cluster/objects';
import { until } from '../../support/until';
import { NAMESPACES } from './random-world';

/** By UID, read from the API server and not through the product. */
export type Snapshot = Map<string, KubeObject>;

const QUIET_ROUNDS = 3;
/** Longer than the pauses of the kubelets, the volume binder and the Job controller. */
export const QUIET_MS = 4000;

export async function snapshot({ api }: ControlPlane): Promise<Snapshot> {
  return new Map((await api.everything()).map((object) => [object.metadata.uid, object]));
}

/** The collector's queues are first in, first out: once it has collected these, it has seen all before them. */
async function sendCanaries(cluster: ControlPlane): Promise<void> {
  const stage = cluster.in(NAMESPACES[0]!);
  const name = `canary-${randomUUID()}`;
  const metadata = { ownerReferences: [{ apiVersion: 'v1', kind: 'Node', name, uid: NO_SUCH_UID }] };
  const canaries = await Promise.all([
    stage.configMap(name, metadata),
    stage.secret(name, metadata),
    stage.make('node.k8s.io/v1', 'RuntimeClass', name, metadata, { handler: 'none' }),
  ]);
  for (const canary of canaries) await until('the collector to take a canary', () => stage.isGone(canary));
}

/** The cluster, once the collector has gone through its queues several times and changed nothing. */
export async function atRest(cluster: ControlPlane): Promise<Snapshot> {
  let earlier = '';
  for (let quiet = 0, changedAt = 0; ;) {
    await sendCanaries(cluster);
    const objects = await snapshot(cluster);
    const state = JSON.stringify(
      [...objects.values()].map(({ metadata: m }) => [
        m.uid,
        m.deletionTimestamp,
        m.finalizers,
        m.ownerReferences,
      ]),
    );
    quiet = state === earlier ? quiet + 1 : 0;
    if (quiet === 0) changedAt = Date.now();
    if (quiet >= QUIET_ROUNDS && Date.now() > changedAt + QUIET_MS) return objects;
    earlier = state;
  }
}
