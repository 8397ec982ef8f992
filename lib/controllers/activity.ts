import { knownAs } from './catalogue/catalogue';
import { type Context, perFinalizer, RECENTLY_MS } from '@/lib/graph/context';
import { deletionBegan, type FieldManager, isTerminating, type ObjectRecord } from '@/lib/model/record';
import { apiGroupOf, compareRefs, groupKindOf } from '@/lib/model/ref';
import { code, say } from '@/lib/model/sentence';
import type { Evidence } from '@/lib/model/verdict';
import { controllerNames } from './controller-names';
import { identifies, isCourier } from './managers';
import { at } from './presence';

export interface Activity {
  /** The controller's latest act, if it was recent. */
  act?: {
    at: number;
    evidence: Evidence;
    /** It was a write under a generic name, which another controller may bear too. */
    isAmbiguous?: boolean;
  };
  /** Every manager that has written to a terminating holder. */
  writers: string[];
}

function isOwnController(record: ObjectRecord, finalizer: string, entry: FieldManager): boolean {
  if (isCourier(entry.name)) return false;
  const adders = record.managers.filter(
    ({ name, finalizers }) => finalizers?.includes(finalizer) && !isCourier(name),
  );
  if (adders.length > 0) return adders.some(({ name }) => name === entry.name);
  // With nobody on record as adding it, whoever reports status and holds no other finalizer is taken for its controller.
  const holdsAnother = record.managers.some(
    ({ name, finalizers }) => name === entry.name && finalizers?.length,
  );
  return entry.subresource === 'status' && !holdsAnother;
}

/** Names such as Flux's, kopf's and Crossplane's are used by one controller for each API group. */
function sharesController(context: Context, finalizer: string, kind: string, otherKind: string): boolean {
  if (apiGroupOf(kind) === apiGroupOf(otherKind)) return true;
  const [entry, other] = [kind, otherKind].map((groupKind) => knownAs(context, finalizer, groupKind)?.entry);
  return (
    entry === other &&
    (!entry || (entry.workloads ?? entry.leases ?? entry.managers ?? entry.target) !== undefined)
  );
}

/** Adding the finalizer is not acting: only a write after deletion began, or a removal,  is. */
export const activityOf = perFinalizer((context, finalizer, groupKind): Activity => {
  const { graph } = context;
  const names = controllerNames(context, { finalizer, groupKind, managers: [] });
  const writers = new Set<string>();
  let write: { at: number; record: ObjectRecord; manager: string } | undefined;
  for (const record of graph.indexed('terminatingHolders', finalizer)) {
    if (record.groupKind !== groupKind || !isTerminating(record)) continue;
    for (const entry of record.managers) {
      writers.add(entry.name);
      if (entry.at === undefined || entry.at <= deletionBegan(record)) continue;
      const isLater = !write || (entry.at - write.at || compareRefs(write.record, record)) > 0;
      if (isLater && (names.includes(entry.name) || isOwnController(record, finalizer, entry)))
        write = { at: entry.at, record, manager: entry.name };
    }
  }
  const removal = graph
    .removals(finalizer)
    .filter(({ object }) => sharesController(context, finalizer, groupKind, groupKindOf(object)))
    .findLast(
      ({ object, inferred }) =>
        !inferred && !graph.ownWrites(object.uid).some((own) => own.finalizer === finalizer),
    );
  const acts: Activity['act'][] = [
    write && {
      at: write.at,
      isAmbiguous: !identifies(write.manager) && !names.includes(write.manager),
      evidence: at(
        write.at,
        say`${code(write.manager, write.record)} wrote to ${write.record} after its deletion began.`,
      ),
    },
    removal && {
      at: removal.at,
      evidence: at(
        removal.at,
        say`It was removed from ${removal.object}, though Kubernetes does not record by whom.`,
      ),
    },
  ];
  const [act] = acts.flatMap((found) => found ?? []).sort((a, b) => b.at - a.at);
  return {
    act: act && !context.passed(act.at + RECENTLY_MS) ? act : undefined,
    writers: [...writers].sort(),
  };
});
