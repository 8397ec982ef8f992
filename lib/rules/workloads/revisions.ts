// `truncateHistory` in pkg/controller/statefulset; `cleanupHistory` and `dedupCurHistories` in pkg/controller/daemon.
import type { Context } from '@/lib/graph/context';
import { controllerOf } from '@/lib/graph/references';
import { factsOf } from '@/lib/model/objects/facts';
import { FOREGROUND } from '@/lib/model/objects/finalizers';
import { CONTROLLER_REVISION, DAEMON_SET, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { isHeldBy, type ObjectRecord } from '@/lib/model/objects/record';
import { counted, say } from '@/lib/model/text/sentence';
import { newControllerOf } from '@/lib/rules/events';
import type { Client, Reconciler } from '@/lib/rules/rule';
import { controlledBy, newcomersOf } from './controlled';

const DEFAULT_LIMIT = 10;

/** Of `count` revisions one is current. Which of the `old` go depends on their numbers and on what Pods still use. */
export function pruneHistory(client: Client, owner: ObjectRecord, count: number, old: ObjectRecord[]): void {
  const limit = factsOf(owner, 'workload')?.revisionHistoryLimit ?? DEFAULT_LIMIT;
  if (count - 1 <= limit) return;
  const warning = say`${owner} keeps ${counted(limit, 'old revision')}, and deletes any beyond that.`;
  for (const revision of old) if (client.maybe()) client.delete(revision, { warning });
}

/** A StatefulSet that is deleted in the foreground makes its revision again each time that the collector takes it. */
export function isRemade({ graph }: Context, record: ObjectRecord): boolean {
  const owner = record.groupKind === CONTROLLER_REVISION ? controllerOf(graph, record) : undefined;
  return owner?.groupKind === STATEFUL_SET && isHeldBy(owner, FOREGROUND) && record.finalizers.length === 0;
}

export const revisions: Reconciler = {
  watch: (client, event) => [newControllerOf(client, event, STATEFUL_SET, DAEMON_SET)],

  reconcile(client, owner) {
    if (newcomersOf(client, owner, CONTROLLER_REVISION).length === 0) return;
    const all = controlledBy(client.context, owner, CONTROLLER_REVISION);
    const current = factsOf(owner, 'workload')?.revision;
    pruneHistory(
      client,
      owner,
      all.length,
      all.filter(({ name }) => name !== current),
    );
    if (owner.groupKind !== DAEMON_SET) return;
    const warning = say`${owner} keeps only one of the revisions that match its template.`;
    for (const revision of all) if (client.maybe()) client.delete(revision, { warning });
  },
};
