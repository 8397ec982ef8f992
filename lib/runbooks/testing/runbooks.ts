import { Actions } from '@/lib/actions/actions';
import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { recordOf, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';
import type { Goal, Runbook } from '@/lib/model/actions/runbook';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { fullViewer } from '@/lib/server/viewers';
import { Runbooks } from '../runbooks';

export const VIEWER = fullViewer({ admin: true });

/** An object with the finalizer of `db-operator`. */
export function holder(name: string, metadata: object = {}, kind = 'Widget') {
  const finalizers = ['example.com/cleanup'];
  return recordOf(kind, name, {
    finalizers,
    managedFields: [entryOf('db-operator', { finalizers })],
    ...metadata,
  });
}

/** The runbooks of a dump of these records, in which every waiting period is over. */
export function runbooksOn(...records: ObjectRecord[]) {
  const { store, rehearsed, diagnosis, clock } = world();
  for (const record of [recordOf('Namespace', 'ops'), ...records]) store.upsert(record);
  clock.now += 10 * STUCK_AFTER;
  const engine = { store, rehearsed, diagnosis, settled: async () => {} };
  const runbooks = new Runbooks(new Actions({ engine, readOnly: false }));
  return { runbooks, store, graph: diagnosis.graph, plan: (goal: Goal) => runbooks.plan(goal, VIEWER) };
}

export function linesOf({ steps }: Runbook): string[] {
  return steps.map(
    ({ state, summary, deferred }) => `${deferred && state === 'write' ? 'later' : state}: ${summary}`,
  );
}
