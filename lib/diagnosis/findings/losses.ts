import { causeOf } from '@/lib/diagnosis/cause';
import { type Context, knownAs, memoized, SETTLE_MS } from '@/lib/diagnosis/context';
import { domainOf } from '@/lib/diagnosis/verdicts/managers';
import { resolveReference } from '@/lib/graph/references';
import type { Change } from '@/lib/model/change';
import { factsOf } from '@/lib/model/facts';
import type { Cause } from '@/lib/model/finding';
import { resembles, tellingWordsOf } from '@/lib/model/names';
import { isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/record';
import { selects } from '@/lib/model/selector';
import { code, listed, say } from '@/lib/model/sentence';

const REMEMBERED_MS = 7 * 24 * 3_600_000;
/** How far apart Ownerscope's write and the change that it made can be observed. */
const OWN_WRITE_MS = 120_000;

export interface Loss {
  owners: OwnerReference[];
  finalizers: string[];
  at: number;
  manager?: string;
}

/** Whether Ownerscope made this change, by removing that finalizer or that owner. */
export function isOwnChange({ graph }: Context, change: Change, item: string): boolean {
  return graph
    .ownWrites(change.object.uid)
    .some(
      ({ at, finalizer, ownerUid }) =>
        (finalizer === item || ownerUid === item) &&
        (change.inferred === true || Math.abs(change.at - at) < OWN_WRITE_MS),
    );
}

/** The former owner tells a strip from orphan deletion, the collector's pruning and a controller's release. */
function isStillOwed(context: Context, record: ObjectRecord, reference: OwnerReference): boolean {
  const { state, owner } = resolveReference(context.graph, record, reference);
  if (state !== 'valid' || !owner || isTerminating(owner)) return false;
  const isSuperseded = record.owners.some(
    ({ uid, controller }) => uid === reference.uid || (controller && reference.controller),
  );
  const selector =
    record.groupKind === 'Pod' || record.kind === 'ReplicaSet'
      ? factsOf(owner, 'workload')?.selector
      : undefined;
  return !isSuperseded && selects(selector, record.labels);
}

/** What was there before a change: what there is now, with the later changes taken back. */
function countBefore(now: number, since: readonly Change[], added: (change: Change) => number): number {
  return since.reduce((count, change) => count - added(change), now);
}

/** A replace takes every entry at once; whoever takes out just one meant to. */
function strippedBy(
  context: Context,
  record: ObjectRecord,
  changes: readonly Change[],
): Pick<Loss, 'owners' | 'finalizers'> {
  const [change, ...later] = changes;
  const { ownersRemoved = [], finalizersRemoved = [], manager, undone = [] } = change ?? {};
  const net = (added: unknown[] = [], removed: unknown[] = []): number => added.length - removed.length;
  const ownersKept =
    countBefore(record.owners.length, later, (c) => net(c.ownersAdded, c.ownersRemoved)) -
    net(change?.ownersAdded);
  const finalizersKept =
    countBefore(record.finalizers.length, later, (c) => net(c.finalizersAdded, c.finalizersRemoved)) -
    net(change?.finalizersAdded);
  const isByWriter = manager !== undefined && undone.length > 0 && undone.every((name) => name === manager);
  const tookBoth = ownersRemoved.length > 0 && finalizersRemoved.length > 0;

  const owners = ownersKept === 0 && (tookBoth || !isByWriter) ? ownersRemoved : [];
  const isStranger = (finalizer: string): boolean =>
    manager !== undefined && !isByWriter && !resembles(manager, tellingWordsOf(domainOf(finalizer))[0] ?? '');
  const finalizers = finalizersRemoved.filter(
    (finalizer) =>
      finalizersKept === 0 &&
      (owners.length > 0 || undone.length > 1 || isStranger(finalizer)) &&
      !knownAs(context, finalizer, record.groupKind)?.entry.builtIn,
  );
  return { owners, finalizers };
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
    const stripped = strippedBy(context, record, changes.slice(index));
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
