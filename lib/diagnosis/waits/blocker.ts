import { isOrderly } from '@/lib/diagnosis/cause';
import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { type Context } from '@/lib/graph/context';
import type { ObjectRecord } from '@/lib/model/record';
import { listed, say, type Sentence } from '@/lib/model/sentence';
import { dueContentsOf } from './containers';
import { guardWaits } from './waits';

/** What a guarding finalizer still protects or waits for, and so what to fix instead of removing it. */
export function blockerOf(context: Context, record: ObjectRecord, finalizer: string): Sentence | undefined {
  const waitsFor = knownAs(context, finalizer, record.groupKind)?.entry.waitsFor;
  const waits = guardWaits(
    context,
    { ...record, deletedAt: record.deletedAt ?? record.createdAt },
    finalizer,
  );
  const awaited = [
    ...waits.flatMap((wait) => (wait.on === 'object' ? [wait.object] : [])),
    ...(waitsFor === 'contents' ? dueContentsOf(context, record) : []),
  ];
  if (awaited.length > 0)
    return say`It waits for ${listed([...new Set(awaited)])}. Deal with that, and it clears by itself.`;

  const causes = waits.flatMap((wait) => (wait.on === 'cause' ? [wait.cause] : []));
  const real = causes.find(
    (cause) => !isOrderly(cause) && !['collector-stalled', 'namespace-controller'].includes(cause.reason),
  );
  if (real) return say`${real} ${real.advice}`;
  const dependents = waitsFor === 'release' ? context.graph.dependents(record.uid) : [];
  if (dependents.length === 0) return undefined;
  return say`Without it the garbage collector would delete ${listed(dependents)}, which it is there to keep. Drop those references first.`;
}
