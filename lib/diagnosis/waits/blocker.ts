import type { Context } from '@/lib/graph/context';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { listed, say, type Sentence } from '@/lib/model/text/sentence';
import { isOrderly } from '@/lib/rules/cause';
import { guardOf } from '@/lib/rules/rules';
import { trace } from './trace';
import { guardWaits } from './waits';

function waitingFor(awaited: ObjectRecord[]): Sentence {
  return say`It waits for ${listed(awaited)}. Deal with that, and it clears by itself.`;
}

/** What a guarding finalizer still protects or waits for, and so what to fix instead of removing it. */
export function blockerOf(context: Context, record: ObjectRecord, finalizer: string): Sentence | undefined {
  const guard = guardOf(record, finalizer);
  if (!guard || guard.mayBeForced) return undefined;
  const waits = guardWaits(
    context,
    { ...record, deletedAt: record.deletedAt ?? record.createdAt },
    finalizer,
  );
  const leaving = waits.flatMap((wait) => (wait.on === 'object' ? [wait.object] : []));
  // In a deadlock its user will never go first.
  if (guard.isOutside && leaving.some((user) => trace(context, [user]).has(record.uid))) return undefined;
  if (leaving.length > 0) return waitingFor(leaving);

  const real = waits
    .flatMap((wait) => (wait.on === 'cause' ? [wait.cause] : []))
    .find(
      (cause) => !isOrderly(cause) && !['collector-stalled', 'namespace-controller'].includes(cause.reason),
    );
  if (real) return say`${real} ${real.advice}`;
  const awaited = guard.awaited(context, record).sort(compareRefs);
  return awaited.length > 0 ? (guard.ifForced?.(awaited) ?? waitingFor(awaited)) : undefined;
}
