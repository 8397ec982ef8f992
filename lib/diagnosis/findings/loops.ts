import { type Context, memoized, RECENTLY_MS } from '@/lib/graph/context';
import { countsAsAbsent, resolveReference } from '@/lib/graph/references';
import type { Change } from '@/lib/model/history/change';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { code, say } from '@/lib/model/text/sentence';
import { causeOf } from '@/lib/rules/cause';
import { type Draft, draftsByKey } from './draft';

const ROUNDS = 3;

const FAULTS: Partial<Record<string, string>> = {
  'wrong-namespace': 'is in another namespace',
  'wrong-name': 'has another name',
  replaced: 'now has another UID',
};

/** The changes in the ten minutes up to the last one. So a loop counts until it has been quiet for as long. */
export function latestRun(context: Context, changes: readonly Change[]): Change[] {
  const last = changes.at(-1)?.at ?? 0;
  return context.passed(last + RECENTLY_MS) ? [] : changes.filter(({ at }) => at > last - RECENTLY_MS);
}

function loopOf(context: Context, removals: readonly Change[]): Cause[] {
  const run = latestRun(context, removals);
  const { object, ownersRemoved: owners = [] } = run.at(-1) ?? {};
  if (!object || run.length < ROUNDS) return [];
  const states = owners.map((reference) => resolveReference(context.graph, object, reference).state);
  const [reference] = owners;
  if (!reference || !states.every(countsAsAbsent)) return [];
  const owner = code(`${reference.kind} ${reference.name}`, object);
  const summary = say`${object} is made again and again with a reference to ${owner}, which ${FAULTS[states[0] ?? ''] ?? 'does not exist'}. The garbage collector deletes each copy.`;
  const advice = say`Make whatever creates it leave out that reference. A tool that copies objects must strip their owner references.`;
  return [
    causeOf('collected-again', object, summary, {
      shared: `${reference.uid} ${object.kind} ${object.name}`,
      permanent: true,
      advice,
    }),
  ];
}

/** No finalizer keeps a copy to look at, so only history shows these. */
export const collectedAgain = memoized((context): Draft[] =>
  draftsByKey(
    context.graph.recurrences().flatMap((removals) => loopOf(context, removals)),
    () => ({
      type: 'collected-again',
      severity: 'warning',
      brief: say`Collected and made again, in a loop`,
    }),
  ),
);
