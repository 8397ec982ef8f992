import { type Context, memoized, SETTLE_MS } from '@/lib/graph/context';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord, Terminating } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { causeOf } from '@/lib/rules/cause';
import type { Guard } from '@/lib/rules/rule';
import { admissionOf, subresourceRefusals } from './admission';

/** A namespace that was forced through `/finalize` leaves its contents stored and unwritable. */
export const isNamespaceGone = memoized((context, name): boolean => {
  const { graph } = context;
  if (!name || graph.named(NAMESPACE, undefined, name) || !graph.isLive(NAMESPACE, name)) return false;
  return context.passed((graph.namespaceLeftAt(name) ?? 0) + SETTLE_MS);
});

export function namespaceGoneCause(record: ObjectRecord): Cause {
  return causeOf(
    'namespace-gone',
    record,
    say`${record} is still stored although its namespace no longer exists, so every update to it fails.`,
    {
      shared: record.namespace,
      permanent: true,
      advice: say`Create the namespace again, clear what blocks its objects, and delete it normally. Otherwise they return, Secrets included, for whoever next uses that name.`,
    },
  );
}

/** What refuses an UPDATE that has been due `since` then. The namespace is asked for by `Lifecycle.Admit`. */
export function updateRefusals(context: Context, record: ObjectRecord, since: number): Cause[] {
  const { refusals } = admissionOf(context, record, 'UPDATE', since);
  return isNamespaceGone(context, record.namespace) ? [...refusals, namespaceGoneCause(record)] : refusals;
}

/** What refuses the write that removes a finalizer, which is an ordinary UPDATE unless its guard says otherwise. */
export function removalRefusals(context: Context, holder: Terminating, guard?: Guard): Cause[] {
  return guard?.subresource === undefined
    ? updateRefusals(context, holder, holder.deletedAt)
    : subresourceRefusals(context, holder, guard.subresource);
}
