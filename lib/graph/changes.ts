import type { Change } from '@/lib/model/history/change';
import { factsOf } from '@/lib/model/objects/facts';
import {
  deletionBegan,
  type FieldManager,
  finalizersOf,
  isTerminating,
  type ObjectRecord,
} from '@/lib/model/objects/record';
import { refOf } from '@/lib/model/objects/ref';
import { releaseRecordedBy } from '@/lib/model/relations/helm';

const JUST_BEFORE_MS = 5000;

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

function entryIn(record: ObjectRecord, { name, subresource }: FieldManager): FieldManager | undefined {
  return record.managers.find((other) => other.name === name && other.subresource === subresource);
}

function gained(now: readonly string[] = [], then: readonly string[] = []): string[] {
  return now === then ? [] : now.filter((item) => !then.includes(item));
}

/** An entry's time has whole seconds, so one that gained a field counts as the writer too. */
function writerOf(before: ObjectRecord, after: ObjectRecord): string | undefined {
  const writers = after.managers.filter((entry) => {
    const earlier = entryIn(before, entry);
    return (
      !earlier ||
      earlier.at !== entry.at ||
      gained(entry.finalizers, earlier.finalizers).length + gained(entry.owners, earlier.owners).length > 0
    );
  });
  return writers.length === 1 ? writers[0]?.name : undefined;
}

/** A field moves between two entries only when the second manager changes its value. */
function statusTakenIn(
  before: ObjectRecord,
  after: ObjectRecord,
): Pick<Change, 'manager' | 'statusTaken'> | undefined {
  for (const taker of after.managers) {
    const taken = gained(taker.statusFields, entryIn(before, taker)?.statusFields);
    if (taken.length === 0) continue;
    for (const loser of before.managers) {
      const lost = gained(loser.statusFields, entryIn(after, loser)?.statusFields);
      const fields = loser.name === taker.name ? [] : lost.filter((field) => taken.includes(field));
      if (fields.length > 0) return { manager: taker.name, statusTaken: { from: loser.name, fields } };
    }
  }
  return undefined;
}

/** Kubernetes does not record who removes a finalizer, but a controller often reports its progress just before. */
function lastWriterTo(record: ObjectRecord, now: number): string | undefined {
  if (!isTerminating(record)) return undefined;
  const since = Math.max(deletionBegan(record), now - JUST_BEFORE_MS);
  const writers = new Set(record.managers.flatMap(({ name, at = 0 }) => (at > since ? name : [])));
  return writers.size === 1 ? [...writers][0] : undefined;
}

/** What an update did, or nothing if it left owners, finalizers, deletion and others' status alone. */
export function changeBetween(before: ObjectRecord, after: ObjectRecord, at: number): Change | undefined {
  const missingFrom = (record: ObjectRecord, other: ObjectRecord): Change['ownersAdded'] =>
    unlessEmpty(other.owners.filter(({ uid }) => !record.owners.some((owner) => owner.uid === uid)));
  const effects = {
    deletionBegan: (before.deletedAt === undefined && after.deletedAt !== undefined) || undefined,
    ownersAdded: missingFrom(before, after),
    ownersRemoved: missingFrom(after, before),
    finalizersAdded: unlessEmpty(gained(finalizersOf(after), finalizersOf(before))),
    finalizersRemoved: unlessEmpty(gained(finalizersOf(before), finalizersOf(after))),
    ...statusTakenIn(before, after),
  };
  if (Object.values(effects).every((effect) => effect === undefined)) return undefined;
  const undone = before.managers.filter(
    ({ finalizers, owners }) =>
      effects.finalizersRemoved?.some((finalizer) => finalizers?.includes(finalizer)) === true ||
      effects.ownersRemoved?.some(({ uid }) => owners?.includes(uid)),
  );
  return {
    object: refOf(after),
    resourceVersion: after.resourceVersion,
    at,
    manager: writerOf(before, after),
    lastWriter: effects.finalizersRemoved && lastWriterTo(before, at),
    terminating: before.deletedAt !== undefined || undefined,
    undone: unlessEmpty(undone.map((manager) => manager.name)),
    ...effects,
  };
}

/** The DELETED event still lists the finalizer whose removal let the object go. */
export function departureOf(last: ObjectRecord, at: number): Change {
  return {
    object: refOf(last),
    resourceVersion: last.resourceVersion,
    at,
    removed: true,
    terminating: last.deletedAt !== undefined || undefined,
    ownersRemoved: unlessEmpty([...last.owners]),
    finalizersRemoved: unlessEmpty([...finalizersOf(last)]),
    undone: unlessEmpty(last.managers.flatMap(({ name, finalizers }) => (finalizers ? name : []))),
    lastWriter: last.finalizers.length > 0 ? lastWriterTo(last, at) : undefined,
    serviceAccount: factsOf(last, 'workload')?.serviceAccount,
    claimTemplates: factsOf(last, 'workload')?.claimTemplates,
    recordedRelease: releaseRecordedBy(last)?.name,
  };
}
