import type { Context } from '@/lib/graph/context';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { uncollectedWaits } from '@/lib/rules/collector/foreground';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import { onCause, onObject, type Wait } from '@/lib/rules/wait';

/** A user that is on its way out is waited for; one that nobody has deleted is the cause. */
export function onUser(context: Context, user: ObjectRecord, cause: Cause): Wait {
  const isLeaving =
    isTerminating(user) ||
    emptyingSince(context, user.namespace) !== undefined ||
    uncollectedWaits(context, user).length > 0;
  return isLeaving ? onObject(user) : onCause(cause);
}
