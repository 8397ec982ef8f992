import { causeOf } from '@/lib/rules/cause';
import { type Context, memoized, SETTLE_MS } from '@/lib/graph/context';
import { isOwnChange } from '@/lib/diagnosis/own-writes';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, listed, say } from '@/lib/model/text/sentence';
import { type Entries, isStillOwed, strippedBy } from './strips';

const REMEMBERED_MS = 7 * 24 * 3_600_000;

export interface Loss extends Entries {
  at: number;
  manager?: string;
}

/** What updates stripped from a living object and nobody has put back. */
export const lossOf = memoized((context, uid): Loss | undefined => {
  const record = context.graph.object(uid);
  if (!record || isTerminating(record) || !context.graph.isLive(record.groupKind, record.namespace))
    return undefined;
  const changes = context.graph.history(uid);
  const decided = new Set<string>();
  let loss: Loss | undefined;
  for (const [index, change] of [...changes.entries()].reverse()) {
    const isLatest = (item: string): boolean => !decided.has(item) && !isOwnChange(context, change, item);
    const stripped = strippedBy(context, record, change, changes.slice(index + 1));
    const owners = stripped.owners.filter(
      (reference) => isLatest(reference.uid) && isStillOwed(context, record, reference),
    );
    const finalizers = stripped.finalizers.filter(
      (name) => isLatest(name) && !record.finalizers.includes(name),
    );
    for (const item of [
      ...(change.ownersRemoved ?? []).map((owner) => owner.uid),
      ...(change.finalizersRemoved ?? []),
    ])
      decided.add(item);
    if (owners.length + finalizers.length === 0 || context.passed(change.at + REMEMBERED_MS)) continue;
    // The owner's own deletion may still be on its way through another watch.
    if (!context.passed(change.at + SETTLE_MS)) continue;
    loss ??= { owners: [], finalizers: [], at: change.at, manager: change.manager };
    loss.owners.push(...owners);
    loss.finalizers.push(...finalizers);
  }
  return loss;
});

export function lossCause(
  context: Context,
  record: ObjectRecord,
  { owners, finalizers, manager }: Loss,
): Cause {
  const lost = listed([
    ...owners.map((reference) => say`its owner ${context.graph.object(reference.uid) ?? reference}`),
    ...finalizers.map((finalizer) => say`its finalizer ${code(finalizer, record)}`),
  ]);
  const update = manager ? say`an update by ${code(manager, record)}` : 'an update';
  return causeOf('stripped', record, say`${record} lost ${lost} in ${update} that did not carry them over.`, {
    shared: [manager, ...owners.map(({ uid }) => uid), ...finalizers].join(' '),
    permanent: true,
    advice: say`Put them back, and make that client patch the object instead of replacing it, or it will strip them again.`,
    fixes: [{ label: 'Put them back', action: { type: 'restore', uids: [record.uid] } }],
  });
}
