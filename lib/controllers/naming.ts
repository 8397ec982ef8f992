import { type Context, memoized } from '@/lib/graph/context';
import { isLeaderLease, isTopWorkload } from '@/lib/graph/controller-keys';
import { bears, tellingWordsOf, wordsOf } from '@/lib/model/controllers/names';
import { compareRefs } from '@/lib/model/objects/ref';
import type { Controller } from './controller';
import { departures } from './elections';
import { installedAs } from './installed';
import { isTelling } from './managers';
import { behindLease, behindSubject, departed } from './remains';
import { grantsBy } from './rights';

/** How surely a controller goes by a name. Its siblings may run the same program. */
export const NAMED = { not: 0, byProgram: 1, nearly: 2, exactly: 3 } as const;

/** An installer puts its release's name in front, while a sibling adds a word at the end. */
function isNearly(own: string, name: string): boolean {
  const [ours, theirs] = [own, name].map((one) => `-${tellingWordsOf(one).join('-')}`) as [string, string];
  return ours === theirs || (wordsOf(name).length > 1 && bears(own, name) && ours.endsWith(theirs));
}

export function namedness({ object, state, programs, elections }: Controller, name: string): number {
  const writers = elections.flatMap(({ managers }) => managers);
  const own = state === 'external' ? programs : [object.name];
  if (own.includes(name) || writers.includes(name)) return NAMED.exactly;
  if (!isTelling(name)) return programs.includes(name) ? NAMED.byProgram : NAMED.not;
  if ([...own, ...elections.map(({ lease }) => lease.name)].some((one) => isNearly(one, name)))
    return NAMED.nearly;
  // One program may write under several names, each its own with a word added.
  const isPartOfName = (one: string): boolean =>
    isTelling(one) && wordsOf(one).length > 1 && bears(name, one);
  return programs.some((one) => isNearly(one, name)) || own.some(isPartOfName) ? NAMED.byProgram : NAMED.not;
}

/** As a list of keys it stays the same when a Lease is renewed. */
const partsWith = memoized((context, word): [part: 'workload' | 'lease' | 'subject', key: string][] =>
  context.graph
    .indexed('controllerWords', word)
    .sort(compareRefs)
    .flatMap((record): ['workload' | 'lease' | 'subject', string][] => {
      if (isTopWorkload(record)) return [['workload', record.uid]];
      if (isLeaderLease(record)) return [['lease', record.uid]];
      return grantsBy(context, record).map(({ subject }) => ['subject', subject]);
    }),
);

function behind(context: Context, [part, key]: [string, string], name: string): Controller[] {
  if (part === 'lease') return behindLease(context, key);
  if (part === 'workload') return [installedAs(context, key) ?? []].flat();
  return isNearly(key.replace(/^.*?[/:]/, ''), name) ? behindSubject(context, key) : [];
}

/** The UIDs of the Leases, or the workloads, that have any of these words in one of their names. */
export function havingWords(
  context: Context,
  wanted: 'lease' | 'workload',
  words: readonly string[],
): string[] {
  const parts = words.flatMap((word) => partsWith(context, word));
  return [...new Set(parts.flatMap(([part, key]) => (part === wanted ? key : [])))];
}

/** The controllers, installed or gone, that go by a telling name. */
export const goingBy = memoized((context, name): Controller[] => {
  const parts = (isTelling(name) ? tellingWordsOf(name) : []).flatMap((word) => partsWith(context, word));
  const found = parts.flatMap((part) => behind(context, part, name));
  const left = departures(context).filter(({ object }) => isTelling(name) && isNearly(object.name, name));
  return [...new Set(found), ...left.map((change) => departed(context, change))].filter(
    (controller) => namedness(controller, name) > NAMED.not,
  );
});
