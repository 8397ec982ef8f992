import { type Context, memoized, perFinalizer } from '@/lib/graph/context';
import { type HolderGroup, holderGroupFrom } from '@/lib/graph/holder-groups';
import { isKubernetesGroup } from '@/lib/model/objects/kinds';
import { tellingWordsOf } from '@/lib/model/controllers/names';
import { apiGroupOf } from '@/lib/model/objects/ref';
import { isNamedAfter } from './domains';
import { appliesManifests, isTelling, isTool } from './managers';

/** What the objects that hold a finalizer show of its controller. */
export interface Signature {
  /** The field managers that add it, on any object of the kind, less those that only carry it. */
  adders: string[];
  /** Those that write these objects' status, and may be the ones to remove it. */
  reporters: string[];
  /** It is the finalizer of the kind's own controller, and not a third party's. */
  isOwn: boolean;
  /** No other finalizer of the kind is named after its API group, as this one is. */
  isOnlyOwn: boolean;
}

const allGroups = memoized(({ graph }) =>
  Map.groupBy(graph.indexKeys('holders').sort().map(holderGroupFrom), (group) => group.groupKind),
);

/** A deployer that also writes the status is at work on a kind of its own. */
export function addersIn({ managers, reporters = [] }: HolderGroup): string[] {
  return managers.filter((name) => !isTool(name) && (!appliesManifests(name) || reporters.includes(name)));
}

/** As a list it can be compared, so a finalizer that merely spreads to one more namespace disturbs nothing. */
const addersOn = memoized((context, groupKind): [finalizer: string, adders: string[]][] =>
  Array.from(
    Map.groupBy(allGroups(context).get(groupKind) ?? [], (group) => group.finalizer),
    ([finalizer, alike]) => [finalizer, [...new Set(alike.flatMap(addersIn))]],
  ),
);

const addersByFinalizer = memoized((context, groupKind) => new Map(addersOn(context, groupKind)));

const addersOf = perFinalizer((context, finalizer, groupKind) =>
  addersByFinalizer(context, groupKind).get(finalizer),
);

const addersByWord = memoized((context, groupKind) => {
  const names = [...new Set(addersOn(context, groupKind).flatMap(([, adders]) => adders))].filter(isTelling);
  return Map.groupBy(
    names.flatMap((name) => tellingWordsOf(name).map((word) => ({ word, name }))),
    ({ word }) => word,
  );
});

/** Keyed `kind word`. */
const addersWith = memoized((context, key): string[] => {
  const [groupKind, word = ''] = key.split(' ');
  return (addersByWord(context, groupKind).get(word) ?? []).map(({ name }) => name);
});

/** Those that add any finalizer to this kind, and share a telling word with one of these names. */
export function addersLike(context: Context, groupKind: string, names: readonly string[]): string[] {
  return [...new Set(names.flatMap(tellingWordsOf))].flatMap((word) =>
    addersWith(context, `${groupKind} ${word}`),
  );
}

/** How many of a kind's finalizers are named after its API group, up to two. */
const ownFinalizers = memoized((context, groupKind) =>
  Math.min(
    2,
    addersOn(context, groupKind).filter(([finalizer]) => isNamedAfter(finalizer, apiGroupOf(groupKind)))
      .length,
  ),
);

export function signatureOf(context: Context, group: HolderGroup): Signature {
  const { finalizer, groupKind } = group;
  const apiGroup = apiGroupOf(groupKind);
  const adders = [...new Set([...(addersOf(context, finalizer, groupKind) ?? []), ...addersIn(group)])];
  const writers = (group.reporters ?? []).filter((name) => !isTool(name));
  const isOwn =
    isNamedAfter(finalizer, apiGroup) ||
    (!isKubernetesGroup(apiGroup) &&
      (adders.some((name) => writers.includes(name)) ||
        (!adders.some(isTelling) && ownFinalizers(context, groupKind) === 0)));
  // One that adds another finalizer to this kind is that one's controller.
  const mayRemoveIt = (name: string): boolean =>
    adders.includes(name) || (isOwn && !addersLike(context, groupKind, [name]).includes(name));
  const isOnlyOwn = isNamedAfter(finalizer, apiGroup) && ownFinalizers(context, groupKind) === 1;
  return { adders, reporters: writers.filter(mayRemoveIt), isOwn, isOnlyOwn };
}

/** Whether one program, known by its name, both adds the finalizer and writes the status. */
export function addsAndReports({ adders, reporters }: Signature): boolean {
  return adders.some((name) => isTelling(name) && reporters.includes(name));
}
