import { type Context, memoized } from '@/lib/graph/context';
import { holderGroupFrom, holderGroupKey } from '@/lib/graph/holder-groups';
import type { Acquaintance } from '@/lib/model/controllers/acquaintance';
import type { Evidence } from '@/lib/model/controllers/verdict';
import { compareText, type GroupKind, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';
import { at, keyOf } from './controller';
import { outcomeOf } from './judge';
import { hasReturned } from './traces';

/** A controller that the rules for `dead` find uninstalled. */
export interface Uninstalled {
  /** Its workload, or whatever stands for that. */
  object: Ref;
  evidence: Evidence[];
  finalizers: string[];
  /** Some object still has one of its finalizers. */
  hasHolders: boolean;
  ownKinds: GroupKind[];
  leases: Ref[];
  accounts: string[];
}

interface Sighting {
  known: Omit<Acquaintance, 'at'> & { isOwnKind?: boolean };
  evidence: Evidence[];
  hasHolders: boolean;
}

function judged(context: Context, key: string, hasHolders: boolean): Sighting[] {
  const { remains } = outcomeOf(context, key);
  return remains ? [{ known: remains, evidence: remains.evidence, hasHolders }] : [];
}

/** `finalizer kind`, for each that has a holder. */
const heldKinds = memoized(({ graph }) => {
  const groups = graph.indexKeys('holders').map(holderGroupFrom);
  return new Set(groups.map(({ finalizer, groupKind }) => `${finalizer} ${groupKind}`));
});

/** Once its finalizers are cleared there is no verdict, so the one that a new holder would get is worked out. */
function recalledWithoutHolders(context: Context, known: Acquaintance): Sighting[] {
  const { graph } = context;
  const { finalizer, groupKind, namespace, driver, workload, traces } = known;
  if (!traces && graph.named(groupKindOf(workload), workload.namespace, workload.name)) return [];
  if (graph.kind(groupKind))
    return judged(context, holderGroupKey({ finalizer, groupKind, namespace, driver, managers: [] }), false);
  const evidence = [
    at(
      known.at,
      say`The finalizer ${code(finalizer, workload)} was found dead, and its kind has gone since.`,
    ),
  ];
  return traces && !hasReturned(context, known) ? [{ known, evidence, hasHolders: false }] : [];
}

function distinct(texts: (string | undefined)[]): string[] {
  return [...new Set(texts)].filter((text) => text !== undefined).sort();
}

export const uninstalledControllers = memoized((context): Uninstalled[] => {
  const { graph } = context;
  const held = heldKinds(context);
  const unheld = graph
    .acquaintances()
    .filter(({ finalizer, groupKind }) => !held.has(`${finalizer} ${groupKind}`))
    .sort((a, b) => a.at - b.at || compareText(a.namespace ?? '', b.namespace ?? ''));
  const latest = new Map(
    unheld.map((known) => [
      `${known.finalizer} ${known.groupKind} ${keyOf({ object: known.workload })}`,
      known,
    ]),
  );
  const sightings = [
    ...graph
      .indexKeys('holders')
      .sort()
      .flatMap((key) => judged(context, key, true)),
    ...[...latest.values()].flatMap((known) => recalledWithoutHolders(context, known)),
  ];
  return [...Map.groupBy(sightings, ({ known }) => keyOf({ object: known.workload })).values()].flatMap(
    (alike) => {
      const all = alike.map(({ known }) => known);
      const leases = all
        .flatMap(({ traces }) => traces?.elections ?? [])
        .map(({ lease }) => [lease.uid, lease] as const);
      return alike.slice(0, 1).map(({ known, evidence, hasHolders }) => ({
        object: known.workload,
        evidence,
        finalizers: distinct(all.map(({ finalizer }) => finalizer)),
        hasHolders,
        ownKinds: distinct(all.map(({ groupKind, isOwnKind }) => (isOwnKind ? groupKind : undefined))),
        leases: [...new Map(leases).values()],
        accounts: distinct(all.map(({ account }) => account)),
      }));
    },
  );
});
