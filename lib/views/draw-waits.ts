import type { Cause } from '@/lib/model/diagnosis/finding';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, groupKindOf } from '@/lib/model/objects/ref';
import { drawFinalizer, drawMentioned, finalizerId } from './draw-finalizers';
import { best, grouped } from './lists';
import { nodeId } from './node-id';
import type { Sketch } from './sketch';

function drawCause(sketch: Sketch, waiter: ObjectRecord, cause: Cause): void {
  const { reason, permanent, object, finalizer } = cause;
  if (!sketch.viewer.sees(waiter)) return;
  if (reason === 'finalizer' && finalizer !== undefined && object.uid === waiter.uid) {
    const judgement = cause.judgement ?? sketch.diagnosis.judge(waiter, finalizer);
    drawFinalizer(sketch, waiter, judgement, { cause: true, withController: true });
    return;
  }
  const id = nodeId('cause', waiter.uid, reason);
  sketch.add({ type: 'cause', id, parent: waiter.uid, reason, permanent, onPath: true });
  sketch.link({ type: 'waits', source: waiter.uid, target: id });
  if (object.uid === waiter.uid) return;
  const isAbsent = reason === 'namespace-gone' || reason === 'node-unreachable';
  sketch.link({ type: 'handled-by', source: id, target: drawMentioned(sketch, object, id, isAbsent) });
}

/** Of objects that look alike, follows those that matter most and folds the rest. Returns those to follow. */
function drawAwaited(
  sketch: Sketch,
  waiter: ObjectRecord,
  awaited: ObjectRecord[],
  notable: ReadonlySet<string>,
): ObjectRecord[] {
  const likeness = (record: ObjectRecord): string =>
    sketch.viewer.sees(record) ? [record.groupKind, isTerminating(record), ...record.finalizers].join() : '';
  return grouped(awaited, likeness).flatMap(([key, alike]) => {
    const chosen = alike.filter(({ uid }) => notable.has(uid) || sketch.cards.has(uid));
    if (chosen.length === 0 && !sketch.isCrowded) chosen.push(...best(alike, 1, compareRefs));
    const ids = chosen.flatMap((record) => sketch.card(record, waiter.uid)?.id ?? []);
    const members = key ? alike.filter(({ uid }) => !sketch.shows(uid)) : [];
    ids.push(...sketch.fold(waiter.uid, { key, members, loose: 1, partial: chosen.length > 0 }));
    for (const target of ids) sketch.link({ type: 'waits', source: waiter.uid, target });
    return members.length === 1 ? [...chosen, ...members] : chosen;
  });
}

/** The objects elsewhere that hang on the same finalizer for the same reason. */
function drawFellows(sketch: Sketch, { key, object, finalizer = '' }: Cause): void {
  const target = finalizerId(object, finalizer);
  if (!sketch.nodes.has(target)) return;
  const fellows = sketch.diagnosis
    .findingsOf(object.uid)
    .flatMap(({ causes }) => causes)
    .filter((other) => other.key === key && !sketch.shows(other.object.uid))
    .flatMap((other) => sketch.graph.object(other.object.uid) ?? [])
    .filter((record) => isTerminating(record) && sketch.viewer.sees(record));
  for (const [groupKind, members] of grouped(new Set(fellows), (record) => record.groupKind)) {
    const partial = groupKind === groupKindOf(object);
    for (const source of sketch.fold(target, { key: groupKind, members, loose: 0, partial })) {
      sketch.link({ type: 'waits', source, target });
    }
  }
}

/** Follows the waits from each of `starts`, which must be drawn already, to their causes. */
export function drawWaits(sketch: Sketch, starts: readonly ObjectRecord[]): void {
  const deletions = starts.flatMap(({ uid }) => sketch.diagnosis.detail(uid)?.deletion ?? []);
  const causes = grouped(
    deletions.flatMap((deletion) => deletion.causes),
    (cause) => cause.key,
  ).flatMap(([, alike]) => alike.slice(0, 1));
  const notable = new Set([
    ...deletions.flatMap(({ path }) => path.map(({ uid }) => uid)),
    ...causes.map(({ object }) => object.uid),
  ]);

  const queue = new Map(starts.map((record) => [record.uid, record]));
  for (const record of queue.values()) {
    const card = sketch.cards.get(record.uid);
    if (!card) continue;
    card.node.onPath = true;
    const awaited = new Map<string, ObjectRecord>();
    for (const wait of sketch.diagnosis.waits(record)) {
      if (wait.on === 'cause') drawCause(sketch, record, wait.cause);
      else awaited.set(wait.object.uid, wait.object);
    }
    for (const next of drawAwaited(sketch, record, [...awaited.values()], notable)) queue.set(next.uid, next);
  }

  // A deadlock is no single object's wait: it is found by following them.
  for (const cause of causes) {
    const holder = queue.get(cause.object.uid);
    if (holder && cause.reason === 'deadlock') drawCause(sketch, holder, cause);
  }
  const [first] = deletions[0]?.causes ?? [];
  if (first) drawFellows(sketch, first);
}
