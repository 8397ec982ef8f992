import { causeOf } from '@/lib/rules/cause';
import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { type Context, memoized } from '@/lib/graph/context';
import { isOwnChange } from '@/lib/diagnosis/own-writes';
import { latestRun } from './loops';
import type { Change } from '@/lib/model/history/change';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { code, listed, say, type Sentence } from '@/lib/model/text/sentence';

const UNDOINGS = 3;
/** Every writer refreshes these, which undoes nobody. */
const BOOKKEEPING = /(time|timestamp|observedGeneration)$/i;

/** They take turns by design, as over the readiness of a Node that comes and goes. */
const KUBERNETES_ITSELF = /^(kubelet|kube-(apiserver|controller-manager|scheduler))$/;

interface Fight {
  over: Sentence;
  managers: string[];
  /** It may be between two parts of one program. */
  isInternal?: boolean;
  advice: Sentence;
}

function statusFight(record: ObjectRecord, changes: Change[]): Fight | undefined {
  const takings = changes.flatMap(({ manager = '', statusTaken }) =>
    (statusTaken?.fields ?? [])
      .filter((field) => !BOOKKEEPING.test(field))
      .map((field) => ({ field, manager, from: statusTaken?.from ?? '' }))
      .filter(({ from }) => ![manager, from].every((name) => KUBERNETES_ITSELF.test(name))),
  );
  const fought = [...Map.groupBy(takings, ({ field }) => field)].filter(([, moves]) => {
    // A field that is handed down a pipeline never comes back. The first taking cannot be a return.
    const returns = moves.filter(({ manager }, index) =>
      moves.slice(0, index).some(({ from }) => from === manager),
    );
    return returns.length >= UNDOINGS - 1;
  });
  if (fought.length === 0) return undefined;
  return {
    over: listed(fought.map(([field]) => code(`status.${field}`, record))),
    managers: fought.flatMap(([, moves]) => moves.map(({ manager }) => manager)),
    advice: say`Only one of them should write that status. Make the other skip its status updates; restarting either will not help.`,
  };
}

/** Whoever only removes an entry leaves no name, so a fight may show just one side. */
function entryFight(context: Context, record: ObjectRecord, changes: Change[]): Fight | undefined {
  const moves = changes.flatMap((change) => {
    const finalizers = [...(change.finalizersAdded ?? []), ...(change.finalizersRemoved ?? [])];
    const owners = [...(change.ownersAdded ?? []), ...(change.ownersRemoved ?? [])];
    const isOwnRemoval =
      change.manager !== undefined && change.undone?.every((name) => name === change.manager);
    return [
      // A guard comes and goes with what it guards.
      ...finalizers
        .filter((name) => !knownAs(context, name, record.groupKind)?.entry.guard)
        .map((name) => ({ item: name, over: say`its finalizer ${code(name, record)}` })),
      ...owners.map(({ uid, kind, name }) => ({
        item: uid,
        over: say`its owner ${code(`${kind} ${name}`, record)}`,
      })),
    ]
      .filter(({ item }) => !isOwnRemoval && !isOwnChange(context, change, item))
      .map((move) => ({ ...move, change }));
  });
  const fought = [...Map.groupBy(moves, ({ item }) => item).values()].filter((alike) => {
    const removals = alike.filter(
      ({ change }) => change.undone ?? change.ownersRemoved ?? change.finalizersRemoved,
    );
    // The first addition undoes nobody.
    return removals.length > 1 && alike.length - (alike[0] === removals[0] ? 0 : 1) >= UNDOINGS;
  });
  if (fought.length === 0) return undefined;
  return {
    over: listed(fought.flatMap((alike) => alike[0]?.over ?? [])),
    managers: fought.flat().flatMap(({ change }) => change.manager ?? []),
    advice: say`One client keeps taking out what another puts back. Make it patch the object instead of replacing it.`,
  };
}

/** Two reconcilers of one program write under one name, so only the owners tell them apart. */
function ownerFight(record: ObjectRecord, changes: Change[]): Fight | undefined {
  const swaps = changes.filter(({ ownersAdded, ownersRemoved }) => ownersAdded && ownersRemoved);
  const returns = swaps.flatMap(({ ownersAdded = [] }, index) =>
    ownersAdded.filter(({ uid }) =>
      swaps.slice(0, index).some(({ ownersRemoved }) => ownersRemoved?.some((owner) => owner.uid === uid)),
    ),
  );
  if (returns.length < UNDOINGS - 1) return undefined;
  const owners = [...new Set(returns.map(({ kind, name }) => `${kind} ${name}`))].sort();
  return {
    over: say`its owner, which flips between ${listed(owners.map((owner) => code(owner, record)))}`,
    managers: swaps.flatMap(({ manager }) => manager ?? []),
    isInternal: true,
    advice: say`Two reconcilers each take it for their own. Give each its own object, or let both add a reference that is not a controller's.`,
  };
}

export const fightOver = memoized((context, uid): Cause | undefined => {
  const record = context.graph.object(uid);
  const changes = latestRun(context, context.graph.history(uid));
  const fight =
    record &&
    (statusFight(record, changes) ?? entryFight(context, record, changes) ?? ownerFight(record, changes));
  if (!fight) return undefined;
  const managers = [...new Set(fight.managers)].sort();
  const sides = [
    ...managers.map((name) => code(name, record)),
    ...(managers.length < 2 ? ['another client'] : []),
  ];
  const who = fight.isInternal && managers.length === 1 ? say`two parts of ${sides[0] ?? ''}` : listed(sides);
  return causeOf(
    'fight',
    record,
    say`${record} is fought over: ${who} keep undoing each other on ${fight.over}.`,
    {
      shared: `${record.groupKind} ${managers.join(' ')}`,
      advice: fight.advice,
    },
  );
});
