// A `dead` verdict rests on Leases and bindings that are offered for deletion as leftovers, so what they showed is kept.
import type { Context } from '@/lib/graph/context';
import type { HolderGroup } from '@/lib/graph/holder-groups';
import { type Acquaintance, acquaintanceKey, type Tie } from '@/lib/model/controllers/acquaintance';
import { compareRefs, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { listed, say } from '@/lib/model/text/sentence';
import { at, type Controller, isInstalled } from './controller';
import { electionOf } from './elections';
import { grantsTo, rightOf } from './rights';

function distinct<Item>(items: Item[], refOf: (item: Item) => Ref): Item[] {
  return [...new Map(items.map((item) => [refOf(item).uid, item])).values()].sort((a, b) =>
    compareRefs(refOf(a), refOf(b)),
  );
}

/** `suspect` was found uninstalled. `side` is all that may be a part of it. */
export function tracesOf(
  context: Context,
  { finalizer, groupKind, namespace, driver }: HolderGroup,
  tie: Tie,
  suspect: Controller & { fit?: number },
  side: readonly Controller[],
): Omit<Acquaintance, 'at'> {
  const parts = side.filter(({ state, trace }) => state === 'gone' && trace === 'firm');
  const { object: workload, createdAt = 0, programs, stoppedAt, fit } = suspect;
  const account = suspect.account ?? parts.find((part) => part.account)?.account;
  const elections = parts.flatMap((part) => part.elections).filter(({ lapsedAt }) => lapsedAt !== undefined);
  const grants = account === undefined ? [] : grantsTo(context, account);
  return {
    ...{ finalizer, groupKind, namespace, driver, tie, removers: [], workload, createdAt, account, programs },
    traces: {
      elections: distinct(elections, ({ lease }) => lease),
      bindings: distinct(grants, ({ binding }) => binding).map(({ binding }) => binding),
      fit,
      stoppedAt,
    },
  };
}

/** Whether its workload is back, or somebody has taken one of its Leases. */
export function hasReturned(context: Context, { workload, traces }: Acquaintance): boolean {
  const present = (object: Ref): string | undefined =>
    context.graph.named(groupKindOf(object), object.namespace, object.name)?.uid;
  return (
    context.graph
      .indexed('workloadNames', workload.name)
      .some(({ namespace }) => namespace === workload.namespace) ||
    (traces?.elections ?? []).some(({ lease, touchedAt = 0 }) => {
      const election = electionOf(context, present(lease) ?? '');
      return election !== undefined && (election.touchedAt ?? Infinity) > touchedAt;
    })
  );
}

/** The remembered traces of these holders' controller, unless anything that may be it has come since. */
export function tracesKnownOf(
  context: Context,
  group: HolderGroup,
  found: readonly Controller[],
  running: Acquaintance | undefined,
): Acquaintance | undefined {
  const known = context.graph.acquaintance(acquaintanceKey({ ...group, traces: {} }));
  if (!known || known.at < (running?.at ?? 0) || hasReturned(context, known)) return undefined;
  const isNews = (one: Controller): boolean =>
    isInstalled(one) &&
    (one.createdAt ?? Infinity) > known.at &&
    (one.account === undefined || rightOf(context, one.account, group) !== undefined);
  return found.some(isNews) ? undefined : known;
}

/** The controller as its traces showed it. Nothing while they are all there to speak for themselves. */
export function fromRemovedTraces({ graph }: Context, known: Acquaintance): Controller | undefined {
  const { workload: object, account, programs, createdAt, traces } = known;
  const { elections = [], bindings = [], stoppedAt } = traces ?? {};
  const removed = [...elections.map(({ lease }) => lease), ...bindings].filter(
    ({ uid }) => !graph.object(uid),
  );
  if (removed.length === 0) return undefined;
  const evidence = [
    at(known.at, say`It was found uninstalled, and ${listed(removed)} that showed it went afterwards.`),
  ];
  return {
    ...{ object, account, programs, elections, stoppedAt, evidence },
    state: 'gone',
    trace: 'firm',
    createdAt: createdAt > 0 ? createdAt : undefined,
  };
}
